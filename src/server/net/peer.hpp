#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace wreckon::server::net {

/// The IP address of the other end of a connection.
class Peer {
 public:
  /// IPv6, with IPv4 mapped into it.
  using Bytes = std::array<unsigned char, 16>;

  Peer() = default;
  explicit Peer(const Bytes& bytes) : bytes_(bytes) {}
  /// Reads either kind of address, with or without a port.
  static std::optional<Peer> parse(std::string_view text);
  /// From 4 or 16 bytes, as they are sent.
  static Peer of_octets(std::string_view octets);

  bool is_ipv4() const;
  bool is_local() const;
  /// With all but the first `bits` of the IPv6 form cleared.
  Peer masked(int bits) const;
  std::string text() const;
  /// What counts as one address. An IPv6 host may use any of its /64.
  std::string network() const;

  bool operator==(const Peer&) const = default;

 private:
  Bytes bytes_{};
};

}  // namespace wreckon::server::net
