find_package(simdjson REQUIRED)
wreckon_module(protocol PUBLIC wreckon::game
               PRIVATE fmt::fmt nlohmann_json::nlohmann_json simdjson::simdjson)
