find_package(CLI11 REQUIRED)
add_executable(tune_fighter EXCLUDE_FROM_ALL
  main.cpp episode.cpp fit_duel.cpp fit_team.cpp play.cpp training.cpp weights.cpp)
target_include_directories(tune_fighter PRIVATE ${PROJECT_SOURCE_DIR}/src/ai)
target_link_libraries(tune_fighter PRIVATE wreckon_sparring CLI11::CLI11)
# Only the networks' results must be the same on every machine, and not how they were trained.
set_source_files_properties(training.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-ffast-math" SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(benchmarks tune_fighter)
