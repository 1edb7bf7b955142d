wreckon_module(content PUBLIC wreckon::core nlohmann_json::nlohmann_json)
