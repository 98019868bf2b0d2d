find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Header-only, so that the installed library needs only the OpenCL loader and the C++ runtime.
add_library(kgen_xxhash INTERFACE)
target_include_directories(kgen_xxhash SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(kgen_xxhash INTERFACE XXH_INLINE_ALL)

add_library(kgen_opencl INTERFACE)
target_link_libraries(kgen_opencl INTERFACE OpenCL::OpenCL)
target_compile_definitions(kgen_opencl INTERFACE
  CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120
  CL_HPP_ENABLE_EXCEPTIONS)
