#include "compression.hpp"

#include <zstd.h>

#include <memory>
#include <stdexcept>

namespace wreckon::store {
namespace {

constexpr unsigned long long most_unpacked_bytes = 1ULL << 30;

std::size_t zstd_checked(std::size_t result) {
  if (ZSTD_isError(result) == 0) return result;
  throw std::runtime_error(std::string("stored data is damaged: ") + ZSTD_getErrorName(result));
}

}  // namespace

std::string compress(std::string_view bytes, Effort effort) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  // Results stay in memory for many turns, so they are copied out at their exact size.
  thread_local std::string room;
  if (const auto bound = ZSTD_compressBound(bytes.size()); room.size() < bound) room.resize(bound);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, static_cast<int>(effort));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  return room.substr(0, zstd_checked(ZSTD_compress2(context.get(), room.data(), room.size(),
                                                    bytes.data(), bytes.size())));
}

std::string decompress(std::string_view packed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > most_unpacked_bytes) throw std::runtime_error("stored data is damaged");
  std::string bytes(size, '\0');
  zstd_checked(
      ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return bytes;
}

}  // namespace wreckon::store
