find_package(CLI11 REQUIRED)
add_executable(tune_fighter EXCLUDE_FROM_ALL main.cpp fit.cpp training.cpp weights.cpp)
target_link_libraries(tune_fighter PRIVATE wreckon_sparring CLI11::CLI11)
add_dependencies(benchmarks tune_fighter)
