#pragma once

#include <filesystem>
#include <string>

namespace wreckon::server {

/// How to reach a server's admin port.
struct AdminAccess {
  std::string address;  ///< the server's `--admin`
  std::string key;
  std::filesystem::path trusted;  ///< a certificate, beside the system's authorities
};

/// Asks the server to do `action`. Its arguments and its answer are JSON. Throws std::runtime_error
/// with the reason if it cannot or will not.
std::string call_admin(const AdminAccess& access, const std::string& action,
                       const std::string& arguments);

}  // namespace wreckon::server
