find_package(box2d REQUIRED)
wreckon_module(sim PUBLIC wreckon::content PRIVATE box2d::box2d)
# The first only allows `#pragma omp simd`. A sanitizer would keep those loops from being vectorised.
set_source_files_properties(physics/squadron.cpp PROPERTIES
  COMPILE_OPTIONS "-fopenmp-simd;-fno-sanitize=all" SKIP_UNITY_BUILD_INCLUSION ON)
