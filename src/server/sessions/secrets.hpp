#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// All of this draws on the system's secure generator.
namespace wreckon::server {

inline constexpr std::size_t id_digits = 12;

/// Unique, and no secret.
std::string new_id();
/// A token or an invitation.
std::string new_secret();
std::uint64_t new_seed();

/// Takes as long whether or not they start alike.
bool same_secret(std::string_view given, std::string_view expected);

}  // namespace wreckon::server
