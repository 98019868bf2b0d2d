# The generator sees no OpenCL and none of the folders above it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kgen_generator STATIC ${sources})
target_include_directories(kgen_generator PUBLIC .)
target_link_libraries(kgen_generator PRIVATE kgen_xxhash)
target_precompile_headers(kgen_generator PRIVATE ${standard_headers})
build_by_folder(kgen_generator)
