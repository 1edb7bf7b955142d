#pragma once

#include <functional>
#include <string>

#include "sessions/session.hpp"

namespace wreckon::server {

/// Answers a `hello`.
void greet(Session& session, const protocol::request::Hello& hello);

/// Makes a token, and gives it to `issued`, on any thread, once its hash is durable.
void issue_token(Services& services, const Identity& identity, const Owner& owner,
                 const std::function<void(const std::string&)>& issued);

}  // namespace wreckon::server
