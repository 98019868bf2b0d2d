if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13.3)
  message(FATAL_ERROR "kgenBLAS needs GCC 13.3 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
    "Name a newer one in CXX, and configure again with --fresh.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The work is in the generated kernels, so -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(MSVC)
  add_compile_options(/utf-8 /Zc:preprocessor /bigobj)
  add_compile_definitions(NOMINMAX)
else()
  # OpenCL's vector types carry an alignment attribute that template arguments drop, harmlessly.
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wredundant-decls -Wno-sign-conversion -Wno-ignored-attributes)
  if(KGEN_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
  endif()
endif()

# Each library keeps only the functions that it uses. A program may have any C++ runtime, or none, so where the system
# has no runtime for all, each of our binaries holds its own.
if(APPLE)
  add_link_options(LINKER:-dead_strip)
  set(origin @loader_path)
elseif(MINGW)
  add_compile_options(-Wa,-mbig-obj)
  add_link_options(LINKER:--gc-sections)
  set(own_runtime -static)
elseif(NOT WIN32)
  add_compile_options(-ffunction-sections)
  add_link_options(LINKER:--gc-sections)
  set(own_runtime -static-libstdc++)
  set(origin $ORIGIN)
endif()

# On Windows, NAME_windows.cpp takes the place of NAME.cpp.
function(keep_for_this_system list)
  set(for_windows ${${list}})
  list(FILTER for_windows INCLUDE REGEX "_windows.cpp$")
  set(unwanted ${for_windows})
  if(WIN32)
    list(TRANSFORM unwanted REPLACE "_windows.cpp$" .cpp)
  endif()
  list(REMOVE_ITEM ${list} ${unwanted})
  # The macros of windows.h must not reach other files.
  set_source_files_properties(${for_windows} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  return(PROPAGATE ${list})
endfunction()

# Most of a file's compile time goes into these.
set(standard_headers <algorithm> <array> <complex> <format> <functional> <map> <optional> <set> <span> <string> <vector>)
set(opencl_headers ${standard_headers} <filesystem> <mutex> <CL/opencl.hpp>)

# Compiling a folder as one file takes less than half the time. Names in its anonymous namespaces must then differ.
option(KGEN_BUILD_BY_FOLDER "Compile each folder's sources together" ON)
function(build_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KGEN_BUILD_BY_FOLDER} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
