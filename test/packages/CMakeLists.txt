# A project that builds kgenBLAS inside its own build, from KGENBLAS_SOURCE or KGENBLAS_URL.
cmake_minimum_required(VERSION 4.4)
project(nested LANGUAGES C CXX)
include(CTest)

if(KGENBLAS_URL)
  include(FetchContent)
  FetchContent_Declare(kgenblas GIT_REPOSITORY ${KGENBLAS_URL} GIT_TAG main)
  FetchContent_MakeAvailable(kgenblas)
else()
  add_subdirectory(${KGENBLAS_SOURCE} kgenblas)
endif()
add_subdirectory(../../docs/examples examples)
