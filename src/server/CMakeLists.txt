wreckon_module(server PUBLIC wreckon::protocol wreckon::store PRIVATE spdlog::spdlog OpenSSL::SSL)
