#pragma once

#include <map>
#include <string>

namespace wreckon::server {

/// Asks the server whose `--admin` address this is to do `action`, and returns its answer as JSON.
/// Throws std::runtime_error with the reason if it cannot or will not.
std::string call_admin(const std::string& address, const std::string& key,
                       const std::string& action,
                       const std::map<std::string, std::string>& arguments);

}  // namespace wreckon::server
