add_library(wreckon_sparring STATIC bots.cpp)
target_include_directories(wreckon_sparring PUBLIC ..)
target_link_libraries(wreckon_sparring PUBLIC wreckon_test_support)
target_link_libraries(test_game PRIVATE wreckon_sparring)
