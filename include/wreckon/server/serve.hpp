#pragma once

#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// Prints its ports once it is ready, and serves until SIGTERM or SIGINT. Throws
/// std::runtime_error if it cannot start.
void serve(const Settings& settings, const std::string& release);

}  // namespace wreckon::server
