#pragma once

#include <initializer_list>
#include <optional>

#include "net/loop.hpp"

namespace wreckon::server {

/// When something is to be done, if ever.
using Due = std::optional<net::Time>;

inline bool has_come(Due due, net::Time now) { return due && *due <= now; }

inline Due earliest(std::initializer_list<Due> times) {
  Due first;
  for (const Due& time : times) {
    if (time && (!first || *time < *first)) first = time;
  }
  return first;
}

}  // namespace wreckon::server
