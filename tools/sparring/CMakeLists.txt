add_library(wreckon_sparring STATIC bots.cpp)
target_include_directories(wreckon_sparring PUBLIC ..)
target_link_libraries(wreckon_sparring PUBLIC wreckon_test_support)
target_link_libraries(test_game PRIVATE wreckon_sparring)

add_executable(sparring_bot EXCLUDE_FROM_ALL entrant.cpp)
target_link_libraries(sparring_bot PRIVATE wreckon_sparring nlohmann_json::nlohmann_json)
add_dependencies(benchmarks sparring_bot)
