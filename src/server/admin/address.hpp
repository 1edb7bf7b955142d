#pragma once

#include <string>

namespace wreckon::server {

/// An `--admin` value, which is HOST:PORT, perhaps as an http:// or https:// URL.
struct AdminAddress {
  explicit AdminAddress(const std::string& option)
      : is_tls(option.starts_with("https://")),
        has_scheme(is_tls || option.starts_with("http://")),
        host_and_port(option) {
    if (!has_scheme) return;
    host_and_port.erase(0, option.find("//") + 2);
    if (host_and_port.ends_with('/')) host_and_port.pop_back();
  }

  bool is_tls;
  bool has_scheme;
  std::string host_and_port;
};

}  // namespace wreckon::server
