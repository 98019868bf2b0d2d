find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

# Problems, a reference and the other libraries: shared by the command and the tests.
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(kgen_harness STATIC ${harness_sources})
target_include_directories(kgen_harness PUBLIC .)
target_link_libraries(kgen_harness PUBLIC kgen_core clBLAS PkgConfig::ffi nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_precompile_headers(kgen_harness PRIVATE ${opencl_headers})
build_by_folder(kgen_harness)

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(kgen_command ${command_sources})
target_link_libraries(kgen_command PRIVATE kgen_harness CLI11::CLI11)
target_link_options(kgen_command PRIVATE -static-libstdc++)
target_precompile_headers(kgen_command PRIVATE ${opencl_headers})
build_by_folder(kgen_command)
target_compile_definitions(kgen_command PRIVATE KGEN_VERSION="${PROJECT_VERSION}")
add_dependencies(kgen_command kgenblas_netlib clblast)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(kgen_command PROPERTIES OUTPUT_NAME kgen INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS kgen_command)

# For python_overhead.py. It is built only on request.
add_executable(native_overhead EXCLUDE_FROM_ALL overhead/native_overhead.cpp)
target_link_libraries(native_overhead PRIVATE kgen_core clBLAS)
target_link_options(native_overhead PRIVATE -static-libstdc++)
