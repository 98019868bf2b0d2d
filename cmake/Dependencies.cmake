find_package(Threads REQUIRED)
find_package(OpenCL)
find_package(nlohmann_json QUIET)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
foreach(found OpenCL_FOUND nlohmann_json_FOUND XXHASH_INCLUDE_DIR OPENCL_HPP_INCLUDE_DIR)
  if(NOT ${found})
    message(FATAL_ERROR "A dependency is missing (${found}). On Debian or Ubuntu:\n"
      " apt install ocl-icd-opencl-dev opencl-clhpp-headers nlohmann-json3-dev libxxhash-dev")
  endif()
endforeach()

# Header-only, so that the installed library needs only the OpenCL loader and the C library.
add_library(kgen_xxhash INTERFACE)
target_include_directories(kgen_xxhash SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(kgen_xxhash INTERFACE XXH_INLINE_ALL)

add_library(kgen_opencl INTERFACE)
target_link_libraries(kgen_opencl INTERFACE OpenCL::OpenCL)
target_include_directories(kgen_opencl SYSTEM INTERFACE ${OPENCL_HPP_INCLUDE_DIR})
target_compile_definitions(kgen_opencl INTERFACE
  CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120
  CL_HPP_ENABLE_EXCEPTIONS)
