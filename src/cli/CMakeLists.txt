find_package(CLI11 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(wreckon ${sources})
target_include_directories(wreckon PRIVATE .)
target_link_libraries(wreckon PRIVATE wreckon::server wreckon::loadtest CLI11::CLI11 spdlog::spdlog)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS WRECKON_VERSION="${PROJECT_VERSION}")
add_custom_command(TARGET wreckon POST_BUILD BYPRODUCTS ${PROJECT_BINARY_DIR}/wreckon.1.gz
  COMMAND wreckon --manual > wreckon.1 COMMAND gzip -9nf wreckon.1
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
