find_package(pugixml REQUIRED)

wreckon_module(content PUBLIC wreckon::core nlohmann_json::nlohmann_json PRIVATE pugixml::pugixml Boost::headers)
