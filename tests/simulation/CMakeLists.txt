# The whole server on a simulated clock, network and disk. Unlike the other tests it is optimised,
# since it is run for many seeds.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simulate_server ${sources})
target_include_directories(simulate_server PRIVATE ${PROJECT_SOURCE_DIR}/src/server)
target_link_libraries(simulate_server PRIVATE wreckon::server wreckon_simulated_store
                      nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(simulate_server PRIVATE MAPS="${CMAKE_CURRENT_SOURCE_DIR}/maps")
add_test(NAME simulation COMMAND simulate_server 1 400)
set_tests_properties(simulation PROPERTIES LABELS unit TIMEOUT 600)
