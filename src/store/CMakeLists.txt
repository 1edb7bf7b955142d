find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
wreckon_module(store
  PUBLIC wreckon::core
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::nats PkgConfig::zstd
          spdlog::spdlog SQLite::SQLite3 Threads::Threads ZLIB::ZLIB)
