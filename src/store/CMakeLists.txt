find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(pq REQUIRED IMPORTED_TARGET libpq>=14)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
wreckon_module(store
  PUBLIC wreckon::core
  PRIVATE PkgConfig::pq PkgConfig::zstd spdlog::spdlog SQLite::SQLite3 Threads::Threads ZLIB::ZLIB)
