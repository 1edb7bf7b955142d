#pragma once

#include <string>
#include <string_view>

#include "matches/system.hpp"

namespace wreckon::server {

inline constexpr std::size_t id_digits = 12;

/// Unique, and no secret.
std::string new_id(System& system);
/// The id that a retry names again, on whichever node it is made.
std::string id_from(std::string_view asker, const std::string& key);
/// A token or an invitation.
std::string new_secret(System& system);

/// Takes as long whether or not they start alike.
bool same_secret(std::string_view given, std::string_view expected);

}  // namespace wreckon::server
