#pragma once

#include <cstdint>
#include <string_view>

namespace wreckon {

/// FNV-1a. Unlike std::hash it works at compile time and never changes, so stored data may use it.
constexpr std::uint64_t name_hash(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

}  // namespace wreckon
