#include "net/proxies.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace wreckon::server::net {
namespace {

using Status = ProxyHeader::Status;

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// "PROXY TCP4 192.0.2.1 192.0.2.2 1111 2222\r\n"
ProxyHeader read_text_header(std::string_view bytes) {
  constexpr std::size_t longest = 107;
  constexpr std::size_t client_at = std::string_view("PROXY TCP4 ").size();
  const std::size_t end = bytes.substr(0, longest).find("\r\n");
  if (end == std::string_view::npos) {
    return {bytes.size() < longest ? Status::incomplete : Status::invalid};
  }
  if (bytes.starts_with("PROXY UNKNOWN")) return {Status::complete, end + 2};
  if (!bytes.starts_with("PROXY TCP4 ") && !bytes.starts_with("PROXY TCP6 ")) {
    return {Status::invalid};
  }
  const auto client = Peer::parse(bytes.substr(client_at, bytes.find(' ', client_at) - client_at));
  return {client ? Status::complete : Status::invalid, end + 2, client};
}

/// After the signature: version and command, family and transport, length, and the addresses.
ProxyHeader read_binary_header(std::string_view bytes) {
  constexpr std::size_t fixed_size = 16;
  constexpr unsigned local = 0x20, proxied = 0x21, tcp4 = 0x11, tcp6 = 0x21;
  if (bytes.size() < fixed_size) return {};
  const auto byte = [bytes](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const std::size_t size = fixed_size + (byte(14) << 8 | byte(15));
  if (byte(12) != local && byte(12) != proxied) return {Status::invalid};
  if (bytes.size() < size) return {};
  if (byte(12) == local || (byte(13) != tcp4 && byte(13) != tcp6)) return {Status::complete, size};
  const std::size_t octets = byte(13) == tcp4 ? 4 : 16;
  if (size < fixed_size + octets) return {Status::invalid};
  return {Status::complete, size, Peer::of_octets(bytes.substr(fixed_size, octets))};
}

}  // namespace

Proxies::Proxies(const std::vector<std::string>& ranges) {
  constexpr int all_bits = 128;
  for (const std::string& range : ranges) {
    const std::size_t slash = range.find('/');
    const auto first = Peer::parse(range.substr(0, slash));
    const int own_bits = range.find(':') == std::string::npos ? 32 : all_bits;
    int bits = own_bits;
    const char* const end = range.data() + range.size();
    const bool is_read =
        slash == std::string::npos ||
        (!range.ends_with('/') && std::from_chars(&range[slash + 1], end, bits).ptr == end);
    if (!first || !is_read || bits < 0 || bits > own_bits) {
      throw std::runtime_error(
          "--trusted-proxy needs an IP address or a range such as 10.0.0.0/8, not \"" + range +
          '"');
    }
    bits += all_bits - own_bits;
    ranges_.push_back({first->masked(bits), bits});
  }
}

bool Proxies::contains(const Peer& peer) const {
  if (ranges_.empty()) return peer.is_local();
  return std::ranges::any_of(
      ranges_, [&](const Range& range) { return peer.masked(range.bits) == range.first; });
}

Peer Proxies::client_behind(Peer proxy, std::string_view forwarded_for) const {
  while (contains(proxy) && !forwarded_for.empty()) {
    const std::size_t comma = forwarded_for.rfind(',');
    const auto before = Peer::parse(without_spaces(forwarded_for.substr(comma + 1)));
    if (!before) break;
    proxy = *before;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return proxy;
}

ProxyHeader read_proxy_header(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr auto text_signature = "PROXY "sv;
  constexpr auto binary_signature = "\r\n\r\n\0\r\nQUIT\n"sv;
  if (bytes.starts_with(text_signature)) return read_text_header(bytes);
  if (bytes.starts_with(binary_signature)) return read_binary_header(bytes);
  const bool may_become_one =
      text_signature.starts_with(bytes) || binary_signature.starts_with(bytes);
  return {may_become_one ? Status::incomplete : Status::invalid};
}

}  // namespace wreckon::server::net
