#pragma once

#include <nlohmann/json.hpp>

namespace wreckon::server::admin {

using Json = nlohmann::ordered_json;

inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace wreckon::server::admin
