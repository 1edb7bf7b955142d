# What any code that includes our headers needs, here or once they are installed.
add_library(wreckon_headers INTERFACE)
target_include_directories(wreckon_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(wreckon_headers INTERFACE cxx_std_20)
# Fused multiply-add would make results depend on how a loop was vectorised.
target_compile_options(wreckon_headers INTERFACE -ffp-contract=off)

# What only our own code is built with.
add_library(wreckon_options INTERFACE)
target_compile_options(wreckon_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
  -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # These fire inside the standard library on correct code once g++ 12 optimises it.
  target_compile_options(wreckon_options INTERFACE
    -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow)
else()
  # clang 19 blames callers of stable_sort for what libstdc++ 12 uses inside it.
  target_compile_options(wreckon_options INTERFACE -Wno-deprecated-declarations)
endif()

# Makes the calling folder into the library wreckon::<name>.
function(wreckon_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(wreckon_${name} STATIC ${sources})
  add_library(wreckon::${name} ALIAS wreckon_${name})
  target_include_directories(wreckon_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(wreckon_${name}
    PUBLIC $<BUILD_INTERFACE:wreckon_options> wreckon_headers ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
