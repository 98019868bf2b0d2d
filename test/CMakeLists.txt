find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS kgen/*.cpp library/*.cpp support/*.cpp)
keep_for_this_system(sources)
if(NOT LINUX)
  # These use the Netlib front.
  list(FILTER sources EXCLUDE REGEX "/(offload|sharing|tiling)_test.cpp$")
endif()
add_executable(kgen_tests ${sources})
target_include_directories(kgen_tests PRIVATE .)
# The tests spend their time in the driver's compiler, so optimising them would only lengthen the build.
target_compile_options(kgen_tests PRIVATE -O0)
target_link_libraries(kgen_tests PRIVATE kgen_harness kgen GTest::gtest_main)
# The real CLBlast has the same name, so ours is never linked: the harness loads it by its path.
add_dependencies(kgen_tests clblast)
if(NOT WIN32)
  target_link_options(kgen_tests PRIVATE ${own_runtime})
endif()
target_precompile_headers(kgen_tests PRIVATE ${opencl_headers} <random> <gtest/gtest.h>)
set_source_files_properties(support/driver_spy.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(library/cpp_header_test.cpp library/cpp_routines_test.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
build_by_folder(kgen_tests)

# The Install test runs these against the installed files. Here they get the project's warnings and linters.
add_executable(c_program library/c_program.c)
target_link_libraries(c_program PRIVATE clBLAS)
add_executable(clblast_program library/clblast_program.c)
target_link_libraries(clblast_program PRIVATE clblast)

# The rest needs the programs of a Linux system. tools/harden.sh runs the tests of a cross build.
if(CMAKE_CROSSCOMPILING OR NOT LINUX)
  return()
endif()
find_program(OCLGRIND oclgrind REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples EXCLUDE_FROM_ALL)

add_executable(exit_program library/exit_program.c)
target_include_directories(exit_program PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(exit_program PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_library(unwritten_reads MODULE oclgrind/unwritten_reads.cpp)
target_compile_definitions(unwritten_reads PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(unwritten_reads PRIVATE -fno-rtti)

# Every build compiles the fuzz targets. Only tools/harden.sh links them.
add_library(kgen_fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(kgen_fuzz_targets PUBLIC kgen_core)
target_include_directories(kgen_fuzz_targets PUBLIC ../tools)
if(KGEN_FUZZ)
  # All of the harness would bring in the shared libraries, which Clang's sanitizers leave with undefined symbols.
  add_executable(kgen_fuzz ../tools/harness/calls.cpp ../tools/harness/survey.cpp)
  target_link_libraries(kgen_fuzz PRIVATE kgen_fuzz_targets nlohmann_json::nlohmann_json -fsanitize=fuzzer)
endif()

# No folder can be made in /dev/null, which keeps the tests out of the user's kernel cache.
set(environment "CLBLAS_CACHE_PATH=/dev/null")
# Tests in one process share their compiled kernels. Oclgrind runs the simulated ones.
foreach(shard RANGE 7)
  add_test(NAME Unit.${shard} COMMAND ${CMAKE_COMMAND} -E env GTEST_TOTAL_SHARDS=8 GTEST_SHARD_INDEX=${shard}
    $<TARGET_FILE:kgen_tests> --gtest_brief=1 --gtest_filter=-Simulated.*)
endforeach()

add_test(NAME CProgram COMMAND c_program)
add_test(NAME Install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library/install_test.sh ${PROJECT_BINARY_DIR})
add_test(NAME Command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/command_test.sh $<TARGET_FILE:kgen_command>)
add_test(NAME Processes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library/processes_test.sh $<TARGET_FILE:kgen_command>
  $<TARGET_FILE:exit_program> $<TARGET_FILE:clBLAS>)
add_test(NAME Oclgrind COMMAND ${CMAKE_COMMAND} -E env KGEN_DEVICE=Oclgrind
  ${OCLGRIND} --data-races --uniform-writes --plugins $<TARGET_FILE:unwritten_reads>
  $<TARGET_FILE:kgen_tests> --gtest_filter=Simulated.*)
foreach(library clBLAS clblast)
  add_test(NAME Pygpu.${library} COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:${library}>
    /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/library/pygpu_test.py $<TARGET_FILE:${library}>)
endforeach()
add_test(NAME ClblastPrograms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library/clblast_programs_test.sh $<TARGET_FILE:clblast>
  amax asum axpybatched had omatcopy)
add_test(NAME TwoDevices COMMAND ${CMAKE_COMMAND} -E env "POCL_DEVICES=pthread pthread" KGEN_DEVICE=PoCL
  $<TARGET_FILE:kgen_tests> --gtest_filter=Sharing.Queues*:Sharing/SharedCall.Waits*)

add_test(NAME Assemble COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kgen/assemble_test.sh $<TARGET_FILE:kgen_command> "sm_90a|gfx1201|avx512")
add_test(NAME Rusticl COMMAND ${CMAKE_COMMAND} -E env RUSTICL_ENABLE=llvmpipe LP_CL=1 KGEN_DEVICE=llvmpipe
  $<TARGET_FILE:kgen_tests> --gtest_filter=LongLoops.*)
add_test(NAME SmallStacks COMMAND sh -c "ulimit -s 256 && exec \"$0\" --gtest_filter=Stacks.*" $<TARGET_FILE:kgen_tests>)

# The package as a wheel lays it out.
set(package ${PROJECT_BINARY_DIR}/python/kgenblas)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/library/python/kgenblas/*.py)
foreach(path IN LISTS modules CMAKE_LIBRARY_OUTPUT_DIRECTORY CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()
set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python /usr/bin/python3 -B)
add_test(NAME Python COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/library/python_test.py)
add_test(NAME PythonRoutines COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/library/python_routines_test.py)
foreach(example matmul conjugate_gradients)
  add_test(NAME PythonExample.${example} COMMAND ${python} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.py)
endforeach()

find_package(MPI REQUIRED COMPONENTS C)
find_library(SCALAPACK scalapack-openmpi REQUIRED)
add_executable(pdgemm ${PROJECT_SOURCE_DIR}/docs/examples/pdgemm.c)
target_link_libraries(pdgemm PRIVATE MPI::MPI_C ${SCALAPACK})
set(netlib ${CMAKE_CURRENT_SOURCE_DIR}/library/netlib_test.sh $<TARGET_FILE:kgenblas_netlib>)
add_test(NAME Netlib.Numpy COMMAND ${netlib} numpy)
add_test(NAME Netlib.Scalapack COMMAND ${netlib} mpi $<TARGET_FILE:pdgemm>)
add_executable(netlib_program library/netlib_program.c)
target_link_libraries(netlib_program PRIVATE kgenblas_netlib)
add_test(NAME Netlib.Alone COMMAND ${netlib} alone $<TARGET_FILE:netlib_program>)
find_library(OPENBLAS libopenblas.so.0 REQUIRED)
add_executable(preloaded_program library/preloaded_program.c)
target_link_libraries(preloaded_program PRIVATE clBLAS ${OPENBLAS} Threads::Threads)
add_test(NAME Netlib.Preloaded COMMAND ${netlib} preloaded $<TARGET_FILE:preloaded_program>)
foreach(program xblat3s xblat3d xblat3c xblat3z xscblat3 xdcblat3 xccblat3 xzcblat3)
  add_test(NAME Netlib.${program} COMMAND ${netlib} reference ${program})
endforeach()

get_directory_property(scripts TESTS)
set_tests_properties(${scripts} PROPERTIES ENVIRONMENT ${environment} TIMEOUT 600 SKIP_RETURN_CODE 77)
# The second finds its kernels in the driver's cache.
set_tests_properties(Netlib.xblat3d Netlib.xdcblat3 PROPERTIES RESOURCE_LOCK doubles COST 100)
set_tests_properties(Command Oclgrind PROPERTIES COST 50)
# Oclgrind reports a fault and carries on. Every report names the kernel.
set_tests_properties(Oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: ")
