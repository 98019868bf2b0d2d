cmake_minimum_required(VERSION 3.22)
project(kgenBLAS VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(KGEN_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" OFF)

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(kgen)
add_subdirectory(library)
add_subdirectory(tools)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
