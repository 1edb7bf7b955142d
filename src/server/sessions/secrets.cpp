#include "sessions/secrets.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include <cerrno>
#include <system_error>

#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

std::uint64_t secure_number() {
  std::uint64_t number = 0;
  if (getentropy(&number, sizeof number) != 0) {
    throw std::system_error(errno, std::generic_category(), "no secure random numbers");
  }
  return number;
}

}  // namespace

std::string new_id() { return new_secret().substr(0, id_digits); }

std::string new_secret() { return fmt::format("{:016x}{:016x}", secure_number(), secure_number()); }

std::uint64_t new_seed() { return secure_number(); }

bool same_secret(std::string_view given, std::string_view expected) {
  return digest(given) == digest(expected);
}

}  // namespace wreckon::server
