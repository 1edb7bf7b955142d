wreckon_module(core PUBLIC Boost::headers fmt::fmt PRIVATE OpenSSL::Crypto)
