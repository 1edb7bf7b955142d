wreckon_module(ai PUBLIC wreckon::nav)
# With a sanitizer's checks, its unrolled floods take many gigabytes to compile.
set_source_files_properties(drivers/trails/territory.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all SKIP_UNITY_BUILD_INCLUSION ON)
