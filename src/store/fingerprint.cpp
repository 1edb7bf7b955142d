#include "wreckon/store/fingerprint.hpp"

#include <zlib.h>

namespace wreckon::store {

std::uint32_t fingerprint(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace wreckon::store
