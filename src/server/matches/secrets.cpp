#include "matches/secrets.hpp"

#include <fmt/core.h>

#include "wreckon/core/digest.hpp"

namespace wreckon::server {

std::string new_id(System& system) { return new_secret(system).substr(0, id_digits); }

std::string id_from(std::string_view asker, const std::string& key) {
  return digest(fmt::format("{}\n{}", asker, key)).substr(0, 2 * id_digits);
}

std::string new_secret(System& system) {
  return fmt::format("{:016x}{:016x}", system.random(), system.random());
}

bool same_secret(std::string_view given, std::string_view expected) {
  return digest(given) == digest(expected);
}

}  // namespace wreckon::server
