#include "wreckon/core/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

namespace wreckon {

std::string digest(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), sum.data());
  return fmt::format("{:02x}", fmt::join(sum.begin(), sum.begin() + sum.size() / 2, ""));
}

}  // namespace wreckon
