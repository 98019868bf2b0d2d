include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include(${CMAKE_CURRENT_LIST_DIR}/clBLASTargets.cmake)

# For projects that were written against clBLAS.
set(CLBLAS_LIBRARIES clBLAS::clBLAS)
get_target_property(CLBLAS_INCLUDE_DIRS clBLAS::clBLAS INTERFACE_INCLUDE_DIRECTORIES)
