# All but the C functions and their global state, so that the tool and the tests can use it too.
file(GLOB core_sources CONFIGURE_DEPENDS planning/*.cpp runtime/*.cpp sharing/*.cpp netlib/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/netlib/(functions|dispatch).cpp$")
add_library(kgen_core STATIC ${core_sources} api/validate.cpp)
target_include_directories(kgen_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kgen_core PUBLIC kgen_generator kgen_opencl Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE kgen_xxhash nlohmann_json::nlohmann_json)

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "/validate.cpp$")
add_library(clBLAS SHARED ${api_sources})
target_include_directories(clBLAS PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clBLAS PUBLIC OpenCL::OpenCL PRIVATE kgen_core)
set_target_properties(clBLAS PROPERTIES VERSION 2.12.0 SOVERSION 2 EXPORT_MAP api/exports.map)

add_library(kgenblas_netlib SHARED netlib/functions.cpp netlib/dispatch.cpp)
target_link_libraries(kgenblas_netlib PRIVATE kgen_core)
set_target_properties(kgenblas_netlib PROPERTIES SOVERSION 0 EXPORT_MAP netlib/exports.map)

foreach(library clBLAS kgenblas_netlib)
  get_target_property(exports ${library} EXPORT_MAP)
  cmake_path(ABSOLUTE_PATH exports)
  # nodelete: the library's state outlives dlclose, since releasing it then could race with the driver's threads.
  target_link_options(${library} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:--no-undefined)
  set_target_properties(${library} PROPERTIES LINK_DEPENDS ${exports})
endforeach()

install(TARGETS clBLAS kgenblas_netlib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
