wreckon_module(store PUBLIC wreckon::core PRIVATE spdlog::spdlog Threads::Threads)
