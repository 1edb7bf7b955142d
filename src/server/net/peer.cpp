#include "net/peer.hpp"

#include <arpa/inet.h>

#include <algorithm>

namespace wreckon::server::net {
namespace {

constexpr std::size_t ipv4_offset = 12;
constexpr Peer::Bytes ipv4_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
constexpr Peer::Bytes ipv6_loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

}  // namespace

std::optional<Peer> Peer::parse(std::string_view text) {
  if (text.starts_with('[')) text = text.substr(1, text.find(']') - 1);
  if (std::ranges::count(text, ':') == 1) text = text.substr(0, text.find(':'));
  const std::string host(text);
  Bytes bytes = ipv4_prefix;
  if (inet_pton(AF_INET, host.c_str(), &bytes[ipv4_offset]) == 1) return Peer(bytes);
  if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) return Peer(bytes);
  return std::nullopt;
}

Peer Peer::of_octets(std::string_view octets) {
  Bytes bytes = ipv4_prefix;
  std::ranges::copy_backward(octets, bytes.end());
  return Peer(bytes);
}

bool Peer::is_ipv4() const { return masked(8 * ipv4_offset) == Peer(ipv4_prefix); }

bool Peer::is_local() const {
  return is_ipv4() ? bytes_[ipv4_offset] == IN_LOOPBACKNET : bytes_ == ipv6_loopback;
}

Peer Peer::masked(int bits) const {
  Bytes bytes = bytes_;
  for (unsigned char& byte : bytes) {
    byte &= 0xff00 >> std::clamp(bits, 0, 8);
    bits -= 8;
  }
  return Peer(bytes);
}

std::string Peer::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return is_ipv4() ? inet_ntop(AF_INET, &bytes_[ipv4_offset], text.data(), text.size())
                   : inet_ntop(AF_INET6, bytes_.data(), text.data(), text.size());
}

std::string Peer::network() const { return is_ipv4() ? text() : masked(64).text() + "/64"; }

}  // namespace wreckon::server::net
