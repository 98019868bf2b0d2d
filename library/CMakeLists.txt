# All but the C functions and their global state, so that the tool and the tests can use it too.
file(GLOB core_sources CONFIGURE_DEPENDS planning/*.cpp runtime/*.cpp)
add_library(kgen_core STATIC ${core_sources} api/validate.cpp)
target_include_directories(kgen_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kgen_core PUBLIC kgen_generator kgen_opencl Threads::Threads PRIVATE kgen_xxhash nlohmann_json::nlohmann_json)

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "/validate.cpp$")
add_library(clBLAS SHARED ${api_sources})
target_include_directories(clBLAS PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clBLAS PUBLIC OpenCL::OpenCL PRIVATE kgen_core)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# nodelete: the library's state outlives dlclose, since releasing it then could race with the driver's threads.
target_link_options(clBLAS PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(clBLAS PROPERTIES VERSION 2.12.0 SOVERSION 2 LINK_DEPENDS ${exports})

install(TARGETS clBLAS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
