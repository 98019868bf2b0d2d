# Problems, a reference and the other libraries: shared by the command and the tests.
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(kgen_harness STATIC ${harness_sources})
target_include_directories(kgen_harness PUBLIC .)
target_link_libraries(kgen_harness PUBLIC kgen_core clBLAS PkgConfig::ffi nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(kgen ${command_sources})
target_link_libraries(kgen PRIVATE kgen_harness CLI11::CLI11)
add_dependencies(kgen kgenblas_netlib)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(kgen PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS kgen)
