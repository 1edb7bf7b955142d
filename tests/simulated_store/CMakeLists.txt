# The real journal on a simulated clock and disk, for the tests of `store` and `server`.
add_library(wreckon_simulated_store STATIC simulated_store.cpp)
target_include_directories(wreckon_simulated_store PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src/store)
target_link_libraries(wreckon_simulated_store PUBLIC wreckon::store)
