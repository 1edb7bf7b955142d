#pragma once

#include <string>

namespace wreckon::store::test {

/// The URL of an empty database, on a server that lasts as long as this process.
std::string new_database();

}  // namespace wreckon::store::test
