# All but the exported functions and their global state, so that the tool and the tests can use it too.
file(GLOB core_sources CONFIGURE_DEPENDS planning/*.cpp runtime/*.cpp sharing/*.cpp arrays/*.cpp netlib/*.cpp)
set(netlib_sources netlib/functions.cpp netlib/dispatch.cpp netlib/host_arrays.cpp)
list(FILTER core_sources EXCLUDE REGEX "/netlib/(functions|dispatch|host_arrays).cpp$")
# The Netlib front stands in front of another BLAS by the rules of Linux's loader.
if(NOT LINUX)
  list(FILTER core_sources EXCLUDE REGEX "/netlib/[^/]*$")
endif()
keep_for_this_system(core_sources)
add_library(kgen_core STATIC ${core_sources} api/layer.cpp api/validate.cpp api/overlap.cpp)
target_include_directories(kgen_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kgen_core
  PUBLIC kgen_generator kgen_opencl Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE kgen_xxhash nlohmann_json::nlohmann_json)
target_precompile_headers(kgen_core PRIVATE ${opencl_headers})
build_by_folder(kgen_core)
# Conversions of 16-bit floats come from the static library, since a system's libgcc_s may be too old to have them.
if(LINUX)
  target_link_libraries(kgen_core PUBLIC gcc)
endif()

string(REPLACE . _ release ${PROJECT_VERSION})
target_compile_definitions(kgen_core INTERFACE KGEN_SUBMIT=kgenSubmit_${release})

# Exports only the symbols that match these patterns.
function(export_only name)
  if(APPLE)
    list(TRANSFORM ARGN PREPEND LINKER:-exported_symbol,_)
    target_link_options(${name} PRIVATE ${ARGN})
  elseif(MSVC)
    # Its linker takes no patterns, so it exports what the library's own sources define.
    set_target_properties(${name} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  else()
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${name} PRIVATE LINKER:--version-script=${script} $<$<BOOL:${MINGW}>:LINKER:--export-all-symbols>)
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${script})
  endif()
endfunction()

function(add_public_library name version)
  add_library(${name} SHARED ${ARGN})
  add_library(clBLAS::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE kgen_core)
  # A DLL that throws must share the program's C++ runtime, since no symbol of one can stand in for the other's.
  if(NOT (WIN32 AND name STREQUAL "kgen"))
    target_link_options(${name} PRIVATE ${own_runtime})
  endif()
  string(REGEX MATCH "^[0-9]+" major ${version})
  set_target_properties(${name} PROPERTIES VERSION ${version} SOVERSION ${major})
  if(WIN32)
    set_target_properties(${name} PROPERTIES PREFIX "")
  elseif(NOT APPLE)
    # nodelete: the library's state outlives dlclose, since releasing it then could race with the driver's threads.
    target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
  endif()
  # Another project builds only what it links.
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "/(layer|validate|overlap).cpp$")
add_public_library(clBLAS 2.12.0 ${api_sources})
export_only(clBLAS clblas* kgenSubmit*)
add_public_library(kgen ${PROJECT_VERSION} standalone/generate_gemm.cpp)
# Exceptions leave this library, so its C++ runtime and the program's must count them in one place.
export_only(kgen _ZN4kgen12generateGemm* __cxa_get_globals*)
if(LINUX)
  add_public_library(kgenblas_netlib ${PROJECT_VERSION} ${netlib_sources})
  export_only(kgenblas_netlib [sdcz][gsht]*_ cblas_* kgenStream kgenDefaultDevice)
endif()
set(include ${PROJECT_SOURCE_DIR}/include)
file(GLOB clblas_headers CONFIGURE_DEPENDS ${include}/clBLAS*)
target_sources(clBLAS PUBLIC FILE_SET HEADERS BASE_DIRS ${include} FILES ${clblas_headers})
target_sources(kgen PUBLIC FILE_SET HEADERS BASE_DIRS ${include} FILES ${include}/kgen.hpp)
target_link_libraries(clBLAS PUBLIC OpenCL::OpenCL)
target_link_libraries(kgen PUBLIC OpenCL::OpenCL)
target_precompile_headers(clBLAS PRIVATE ${opencl_headers})
build_by_folder(clBLAS)

# It has a folder of its own, so that it never shadows a real CLBlast unasked.
add_public_library(clblast 1.7.0 clblast/forward.cpp clblast/functions.cpp)
export_only(clblast CLBlast* _ZN7clblast*)
file(GLOB clblast_headers CONFIGURE_DEPENDS ${include}/kgenblas/*)
target_sources(clblast PUBLIC FILE_SET HEADERS BASE_DIRS ${include}/kgenblas FILES ${clblast_headers})
target_link_libraries(clblast PUBLIC OpenCL::OpenCL PRIVATE clBLAS)
set_target_properties(clblast PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kgenblas
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kgenblas INSTALL_RPATH ${origin}/..)

if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(kgen_generator kgen_core PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
