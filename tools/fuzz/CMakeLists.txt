# A project of its own, so that a fuzzer compiles only the sources that read its input.
cmake_minimum_required(VERSION 3.25)
project(wreckon_fuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS ${sanitizers})
add_link_options(${sanitizers})
include_directories(${root}/include)
link_libraries(fmt::fmt OpenSSL::Crypto pugixml::pugixml)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/core/*.cpp ${root}/src/content/*.cpp)
add_library(content STATIC ${sources})
target_include_directories(content PRIVATE ${root}/src/content)

add_executable(fuzz_maps maps.cpp)
target_link_libraries(fuzz_maps PRIVATE content)

# Replies share a file with previews, which need sim/world.cpp. The linker drops the parts that need
# the rest of the game.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/protocol/*.cpp)
add_library(protocol STATIC ${sources} ${root}/src/sim/world.cpp ${root}/src/script/option.cpp)
set_target_properties(protocol PROPERTIES UNITY_BUILD OFF)
target_include_directories(protocol PRIVATE ${root}/src/protocol)
target_link_libraries(protocol PRIVATE content simdjson::simdjson)

add_executable(fuzz_requests requests.cpp)
target_link_libraries(fuzz_requests PRIVATE protocol)
