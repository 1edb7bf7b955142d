cmake_minimum_required(VERSION 3.25)
project(wreckon VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Authoritative server for turn-based vehicle combat")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(WRECKON_TESTS "Build the tests and benchmarks" OFF)
option(WRECKON_SERVER "Build the program, and not only the library" ON)

include(cmake/modules.cmake)

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Each module uses only those before it.
set(library_modules core content script sim nav ai game protocol)
set(modules ${library_modules})
if(WRECKON_SERVER)
  find_package(spdlog REQUIRED)
  list(APPEND modules store server loadtest cli)
endif()
foreach(module IN LISTS modules)
  add_subdirectory(src/${module})
endforeach()

# Programs find the shipped content beside themselves, here as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/share/wreckon SYMBOLIC)

include(cmake/library.cmake)
if(WRECKON_SERVER)
  include(cmake/packaging.cmake)
endif()

if(WRECKON_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools/bench)
  add_subdirectory(tools/sparring)
  add_subdirectory(tools/tune)
endif()
