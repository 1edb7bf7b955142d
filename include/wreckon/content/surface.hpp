#pragma once

#include "wreckon/core/names.hpp"

namespace wreckon::content {

BOOST_DEFINE_ENUM_CLASS(Surface, tarmac, dirt, grass, sand, mud, ice)

}  // namespace wreckon::content
