pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)
find_package(CURL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
wreckon_module(server PUBLIC wreckon::protocol wreckon::store
  PRIVATE CURL::libcurl spdlog::spdlog OpenSSL::SSL nlohmann_json::nlohmann_json
          prometheus-cpp::core PkgConfig::systemd Threads::Threads)
