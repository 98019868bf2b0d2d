#!/usr/bin/env bash
# Installs the libraries that Debian or Ubuntu lacks, builds in ./build, and then runs a checked SGEMM or the tests.
# Usage: tools/setup.sh [run | test] [CMAKE_OPTIONS...]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

# require_version TOOL LEAST FOUND. The distribution's own may be too old, so neither tool is installed here.
require_version() {
  [[ -n $3 ]] && printf '%s\n' "$2" "$3" | sort --check=quiet --version-sort && return
  echo "kgenBLAS needs $1 $2 or later on the PATH, and found ${3:-none}. docs/install.md says where to get it." >&2
  exit 1
}

mode=${1:-run}
packages=(ninja-build ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libcli11-dev
  nlohmann-json3-dev libxxhash-dev libffi-dev pkgconf)
case $mode in
  run) preset="default" ;;
  test)
    preset="test"
    packages+=(libgtest-dev libopenblas0 libclblast1 clblast-tests oclgrind liboclgrind-dev clang python3-pygpu
      python3-matplotlib libblas-test libblas3 liblapack3 libscalapack-openmpi-dev libopenmpi-dev
      openmpi-bin python3-pyopencl dpkg-dev file mesa-opencl-icd clang-22 libclc-15)
    ;;
  *)
    echo "usage: tools/setup.sh [run | test] [CMAKE_OPTIONS...]" >&2
    exit 2
    ;;
esac

require_version CMake 4.4 "$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }')"
compiler=${CXX:-c++}
[[ $("$compiler" --version 2>/dev/null) == *clang* ]] || require_version GCC 13.3 "$("$compiler" -dumpfullversion 2>/dev/null)"

# A compiler from conda-forge has a C library of its own, and would not find the system's packages.
if [[ $("$compiler" -print-sysroot 2>/dev/null) == /?* ]]; then
  export CFLAGS="--sysroot=/ ${CFLAGS:-}" CXXFLAGS="--sysroot=/ ${CXXFLAGS:-}"
fi

install_missing "${packages[@]}"
# A folder that another generator configured must start again.
grep -qs '^CMAKE_GENERATOR:INTERNAL=Ninja$' build/CMakeCache.txt || rm -f build/CMakeCache.txt
cmake --preset $preset "${@:2}"
cmake --build build --parallel "$(nproc)"
if [[ $mode == run ]]; then
  build/bin/kgen bench sgemm --size 2048 --peers none
else
  ctest --test-dir build --parallel "$(nproc)" --output-on-failure
fi
