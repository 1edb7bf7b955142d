#pragma once

#include <cstdint>

namespace wreckon {

// Within a match, ids count from 1 and are never reused. Clients see them as strings.
using CarId = std::uint32_t;
using ObjectId = std::uint32_t;
using TeamId = std::uint32_t;

}  // namespace wreckon
