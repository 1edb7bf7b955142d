#pragma once

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace wreckon {

struct HostAndPort {
  std::string host;
  std::uint16_t port = 0;
};

/// Reads HOST:PORT, [IPV6]:PORT, or a bare PORT on loopback.
inline HostAndPort split_address(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  HostAndPort address{colon == std::string::npos ? "127.0.0.1" : text.substr(0, colon)};
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
  }
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (colon + 1), end, address.port);
  if (error != std::errc{} || stop != end || address.host.empty()) {
    throw std::runtime_error('"' + text + "\" is not an address such as 127.0.0.1:7777");
  }
  return address;
}

}  // namespace wreckon
