wreckon_module(loadtest PUBLIC wreckon::protocol
  PRIVATE fmt::fmt OpenSSL::SSL nlohmann_json::nlohmann_json Threads::Threads)
