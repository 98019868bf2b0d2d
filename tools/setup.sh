#!/usr/bin/env bash
# Installs what Debian or Ubuntu lacks, builds in ./build, and then runs a checked SGEMM or the tests.
# Usage: tools/setup.sh [run | test] [CMAKE_OPTIONS...]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

mode=${1:-run}
packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libfmt-dev libcli11-dev
  nlohmann-json3-dev libxxhash-dev libffi-dev pkgconf)
case $mode in
  run) testing=OFF ;;
  test)
    testing=ON
    packages+=(libgtest-dev libopenblas0 libclblast1 oclgrind liboclgrind-dev clang python3-pygpu
      python3-matplotlib libblas-test libblas3 liblapack3 libscalapack-openmpi-dev libopenmpi-dev
      openmpi-bin python3-pyopencl dpkg-dev file)
    ;;
  *)
    echo "usage: tools/setup.sh [run | test] [CMAKE_OPTIONS...]" >&2
    exit 2
    ;;
esac

install_missing "${packages[@]}"
# A folder that plain CMake configured keeps its generator.
CMAKE_GENERATOR=Ninja cmake -B build -DBUILD_TESTING=$testing "${@:2}"
cmake --build build --parallel "$(nproc)"
if [[ $mode == run ]]; then
  build/bin/kgen bench sgemm --size 2048 --peers none
else
  ctest --test-dir build --parallel "$(nproc)" --output-on-failure
fi
