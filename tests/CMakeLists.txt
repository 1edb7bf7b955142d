find_package(box2d REQUIRED)
find_package(Catch2 REQUIRED)
# The system's Python is the one that has the system's jsonschema.
set(Python3_ROOT_DIR /usr)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

if(TARGET Catch2::Catch2WithMain AND Catch2_VERSION VERSION_GREATER_EQUAL 3)
  add_library(wreckon_test_main INTERFACE)
  target_link_libraries(wreckon_test_main INTERFACE Catch2::Catch2WithMain)
else()
  add_library(wreckon_test_main STATIC catch_main.cpp)
  target_compile_options(wreckon_test_main PRIVATE -O0)
  target_link_libraries(wreckon_test_main PUBLIC Catch2::Catch2 PRIVATE wreckon_options)
endif()

# Scenes and generators that tests and benchmarks share.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wreckon_test_support STATIC ${sources})
target_include_directories(wreckon_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/game)
target_link_libraries(wreckon_test_support PUBLIC wreckon::game PRIVATE box2d::box2d)

add_subdirectory(simulated_store)
add_subdirectory(simulation)

# tests/<module>/*.cpp make the program test_<module>.
foreach(module IN LISTS modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_include_directories(test_${module} PRIVATE ${PROJECT_SOURCE_DIR}/src/${module})
    # Optimising Catch2's macros takes far longer than running them.
    target_compile_options(test_${module} PRIVATE -O0)
    target_link_libraries(test_${module} PRIVATE wreckon::${module} wreckon_test_support wreckon_test_main)
    add_test(NAME ${module} COMMAND test_${module} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${module} PROPERTIES LABELS unit TIMEOUT 600)
  endif()
endforeach()

target_link_libraries(test_store PRIVATE wreckon_simulated_store spdlog::spdlog)

# tests/system/test_*.py drive the real program through sockets, files and processes.
file(GLOB scripts CONFIGURE_DEPENDS system/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ system. label ${name})
  add_test(NAME ${label} COMMAND Python3::Interpreter -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/system)
  set_tests_properties(${label} PROPERTIES LABELS system TIMEOUT 600
                       ENVIRONMENT "TESTED_PROGRAM=$<TARGET_FILE:wreckon>")
endforeach()

# tests/web/*.test.js drive the JavaScript library, and the page in a browser.
add_test(NAME web COMMAND npm test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(web PROPERTIES LABELS system TIMEOUT 600
                     ENVIRONMENT "TESTED_PROGRAM=$<TARGET_FILE:wreckon>")

# The longest start first, so that none is left to run alone at the end.
set_tests_properties(web store game system.fleet system.fleet_database system.fleet_faults
                     PROPERTIES COST 100)
