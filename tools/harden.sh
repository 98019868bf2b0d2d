#!/usr/bin/env bash
# The checks that are too slow for CI. Run `tools/setup.sh test` first.
# Usage: tools/harden.sh sweep [CALLS] | address | thread | fuzz [SECONDS] | packages | bindings | oldest | drivers | clblast | lapack | vendors | windows | arm
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

# build PRESET TARGET [CMAKE_OPTIONS...]
build() {
  cmake --preset "$1" "${@:3}"
  cmake --build "build-$1" --target "$2"
}

use_clang() {
  install_missing clang-22 libclang-rt-22-dev
  CXX="clang++-22 $(gcc_library_option)"
  export CXX
}

case ${1:-} in
  sweep)
    export KGEN_TEST_CALLS=${2:-100000} GTEST_TOTAL_SHARDS=16
    seq 0 15 | xargs -P "$(nproc)" -I @ env GTEST_SHARD_INDEX=@ build/bin/kgen_tests --gtest_brief=1 \
      --gtest_filter='Sweep*:Lifetime.*'
    ;;
  address)
    build address kgen_tests
    # Drivers and their compilers keep memory until exit.
    printf 'leak:%s\n' libpocl libLLVM libclang libclblast >build-address/leaks
    # Mesa's driver leaks in a module that it then unloads, which no suppression can name.
    OCL_ICD_VENDORS=pocl.icd LSAN_OPTIONS=suppressions=$PWD/build-address/leaks ASAN_OPTIONS=use_sigaltstack=0 \
      build-address/bin/kgen_tests --gtest_brief=1
    ;;
  thread)
    build thread kgen_tests
    printf '%s:libpocl\n' race deadlock mutex >build-thread/races
    # Mesa's driver opens a library in a way that the sanitizer refuses.
    OCL_ICD_VENDORS=pocl.icd TSAN_OPTIONS="suppressions=$PWD/build-thread/races halt_on_error=1" \
      build-thread/bin/kgen_tests --gtest_filter='Queues.*:Sweep/*/0:Workspace.*:TuningFile.*:Sharing*'
    ;;
  fuzz)
    use_clang
    build fuzz kgen_fuzz
    cd build-fuzz
    mkdir -p strategy cache tuning epilogue arrays survey
    printf 'panel,g128x128,i128x64,k32,r4,wgmma,p3' >strategy/ring
    printf 'local,g32x32,i4x4,k8,v4,s4' >strategy/local
    printf 'flipped,g192x192,i16x8,k192,v16' >strategy/flipped
    printf 'kgenblas %032d %032d\nvalue' 0 0 >cache/entry
    printf '{"format":"kgenblas tuning","version":1,"device":"device","shapes":[{"type":"f32","trans":"TN",%s}]}' \
      '"m":70,"n":60,"k":500,"batch":1,"strategy":"local,g16x16,i4x4,k4,v4,p3"' >tuning/file
    printf 'fmax(value * scales[row], 0)\0const global float*\0scales' >epilogue/scaled
    { head -n 4 ../tools/surveys/zen3.json | sed '$s/,$//' && echo ']}'; } >survey/two
    # shellcheck disable=SC2016
    printf '%s\n' strategy cache tuning epilogue arrays survey |
      xargs -P 6 -I @ sh -c 'KGEN_FUZZ=@ bin/kgen_fuzz @ -max_total_time="$0" -timeout=10 2>@.log; status=$?; tail -n 1 @.log; exit $status' "${2:-600}"
    ;;
  packages)
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    (use_clang && cmake -S test/packages -B "$scratch/nested" -G Ninja -DKGENBLAS_URL="file://$PWD")
    cmake --build "$scratch/nested"
    for example in sgemm gemm fused_gemm; do "$scratch/nested/examples/$example"; done
    python3 -m venv "$scratch/python"
    "$scratch/python/bin/pip" install "git+file://$PWD"
    "$scratch/python/bin/python" test/library/python_test.py
    "$scratch/python/bin/kgen" bench saxpy -s 9 --seconds 0
    ;;
  bindings)
    KGEN_TEST_ALL=1 PYTHONPATH=build/python /usr/bin/python3 -B test/library/python_routines_test.py
    ;;
  oldest)
    gcc=$PWD/build-oldest/gcc
    [[ -d $gcc ]] || micromamba create -y -q -p "$gcc" -c conda-forge gxx_linux-64=13.3
    # It finds the system's libraries only if it is told where they are.
    system="-idirafter /usr/include -idirafter /usr/include/x86_64-linux-gnu"
    CXX="$gcc/bin/x86_64-conda-linux-gnu-g++ --sysroot=/ -B/usr/lib/x86_64-linux-gnu $system" build oldest all
    build-oldest/bin/kgen_tests --gtest_brief=1 --gtest_filter='Simulated.*:Arguments.*:Planner.*:TuningFile.*'
    ;;
  drivers)
    # Intel's emulator of FPGAs runs the kernels of a GPU through the compiler that Intel's GPUs use.
    intel=$PWD/build/intel
    python3 -m venv "$intel" && "$intel/bin/pip" install -q intel-{opencl-fpga-emu,opencl,cmplr-lib}-rt==2025.0.5
    rm -f "$intel"/lib/libOpenCL.*
    LD_LIBRARY_PATH=$intel/lib OCL_ICD_VENDORS=$intel/lib/libintelocl_emu.so KGEN_DEVICE=emulation \
      build/bin/kgen_tests --gtest_brief=1 --gtest_filter='Simulated.*:Exact*:Trsm.*:Level3/*Variants/?trsm'
    ;;
  vendors)
    install_missing intel-opencl-icd
    test/kgen/assemble_test.sh "$PWD/build/bin/kgen"
    ;;
  clblast)
    test/library/clblast_programs_test.sh "$PWD/build/lib/kgenblas/libclblast.so.1"
    KGEN_TEST_ALL=1 build/bin/kgen_tests --gtest_brief=1 --gtest_filter='Clblast.*'
    ;;
  lapack)
    install_missing liblapack-test
    for p in s d c z; do
      printf '%s\n' "xlintstrf$p ${p}test_rfp" "xeigtst$p "{nep,sep,svd} "xlintst$p ${p}test"
    done | xargs -L 1 -P "$(nproc)" test/library/netlib_test.sh "$PWD/build/lib/libkgenblas_netlib.so" lapack
    ;;
  windows | arm)
    tools/cross.sh "$1"
    build "$1" all -DBUILD_TESTING=ON -DKGEN_WARNINGS_AS_ERRORS=ON
    "test/cross/$1_test.sh" "build-$1"
    ;;
  *)
    echo "usage: tools/harden.sh sweep [CALLS] | address | thread | fuzz [SECONDS] | packages | bindings | oldest | drivers | clblast | lapack | vendors | windows | arm" >&2
    exit 2
    ;;
esac
