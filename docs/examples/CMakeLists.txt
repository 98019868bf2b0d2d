# A project of its own, against an installed kgenBLAS.
cmake_minimum_required(VERSION 3.22)
project(examples LANGUAGES C CXX)

if(NOT TARGET clBLAS::clBLAS)
  find_package(clBLAS REQUIRED)
  find_package(CLBlast REQUIRED)
endif()

add_executable(sgemm sgemm.c)
target_link_libraries(sgemm PRIVATE clBLAS::clBLAS)

foreach(example gemm cholesky)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE clBLAS::clBLAS)
  target_compile_definitions(${example} PRIVATE CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
endforeach()

add_executable(fused_gemm fused_gemm.cpp)
target_link_libraries(fused_gemm PRIVATE clBLAS::kgen)

add_executable(clblast_gemm clblast_gemm.cpp)
target_link_libraries(clblast_gemm PRIVATE clblast)
target_compile_definitions(clblast_gemm PRIVATE CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
