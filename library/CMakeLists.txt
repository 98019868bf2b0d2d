# All but the exported functions and their global state, so that the tool and the tests can use it too.
file(GLOB core_sources CONFIGURE_DEPENDS planning/*.cpp runtime/*.cpp sharing/*.cpp arrays/*.cpp netlib/*.cpp)
set(netlib_sources netlib/functions.cpp netlib/dispatch.cpp netlib/host_arrays.cpp)
list(FILTER core_sources EXCLUDE REGEX "/netlib/(functions|dispatch|host_arrays).cpp$")
add_library(kgen_core STATIC ${core_sources} api/layer.cpp api/validate.cpp api/overlap.cpp)
target_include_directories(kgen_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kgen_core
  PUBLIC kgen_generator kgen_opencl Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE kgen_xxhash nlohmann_json::nlohmann_json)
target_precompile_headers(kgen_core PRIVATE ${opencl_headers})
build_by_folder(kgen_core)
# Conversions of 16-bit floats come from the static library, since a system's libgcc_s may be too old to have them.
target_link_libraries(kgen_core PUBLIC gcc)

string(REPLACE . _ release ${PROJECT_VERSION})
target_compile_definitions(kgen_core INTERFACE KGEN_SUBMIT=kgenSubmit_${release})

function(add_public_library name folder version)
  add_library(${name} SHARED ${ARGN})
  add_library(clBLAS::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE kgen_core)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  # nodelete: the library's state outlives dlclose, since releasing it then could race with the driver's threads.
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:--no-undefined)
  # A program may have any C++ runtime, or none, so each library holds its own, which the version script hides.
  target_link_options(${name} PRIVATE -static-libstdc++)
  string(REGEX MATCH "^[0-9]+" major ${version})
  set_target_properties(${name} PROPERTIES VERSION ${version} SOVERSION ${major} LINK_DEPENDS ${exports})
endfunction()

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "/(layer|validate|overlap).cpp$")
add_public_library(clBLAS api 2.12.0 ${api_sources})
add_public_library(kgen standalone ${PROJECT_VERSION} standalone/generate_gemm.cpp)
add_public_library(kgenblas_netlib netlib ${PROJECT_VERSION} ${netlib_sources})
set(include ${PROJECT_SOURCE_DIR}/include)
file(GLOB clblas_headers CONFIGURE_DEPENDS ${include}/clBLAS*)
target_sources(clBLAS PUBLIC FILE_SET HEADERS BASE_DIRS ${include} FILES ${clblas_headers})
target_sources(kgen PUBLIC FILE_SET HEADERS BASE_DIRS ${include} FILES ${include}/kgen.hpp)
target_link_libraries(clBLAS PUBLIC OpenCL::OpenCL)
target_link_libraries(kgen PUBLIC OpenCL::OpenCL)
target_precompile_headers(clBLAS PRIVATE ${opencl_headers})
build_by_folder(clBLAS)

# It has a folder of its own, so that it never shadows a real CLBlast unasked.
add_public_library(clblast clblast 1.7.0 clblast/forward.cpp clblast/functions.cpp)
file(GLOB clblast_headers CONFIGURE_DEPENDS ${include}/kgenblas/*)
target_sources(clblast PUBLIC FILE_SET HEADERS BASE_DIRS ${include}/kgenblas FILES ${clblast_headers})
target_link_libraries(clblast PUBLIC OpenCL::OpenCL PRIVATE clBLAS)
set_target_properties(clblast PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kgenblas
  INSTALL_RPATH "$ORIGIN/..")

# Another project builds only what it links.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(kgen_generator kgen_core clBLAS clblast kgen kgenblas_netlib PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
