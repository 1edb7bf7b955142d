cmake_minimum_required(VERSION 3.25)
project(offline LANGUAGES CXX)

find_package(wreckon 0.2 REQUIRED)

add_executable(offline main.cpp)
target_link_libraries(offline PRIVATE wreckon::protocol)
target_compile_definitions(offline PRIVATE WRECKON_DATA="${wreckon_DATA_DIR}")
