# This build of Lua throws its errors. The plain one jumps past destructors.
pkg_check_modules(wreckon_lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
wreckon_module(script PUBLIC wreckon::content PkgConfig::wreckon_lua)
