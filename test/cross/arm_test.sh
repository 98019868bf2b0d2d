#!/usr/bin/env bash
# Runs a sample of the tests for Arm under QEMU, on Debian's PoCL for Arm. Usage: arm_test.sh BUILD_FOLDER
set -euo pipefail
here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
export QEMU_LD_PREFIX=$build/sysroot QEMU_CPU=neoverse-n1 COMPILER_PATH=$here/qemu
# PoCL finds its files from its own path, with calls that QEMU does not redirect.
libraries=$QEMU_LD_PREFIX/usr/lib/aarch64-linux-gnu
export QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries:$libraries/openblas-serial
export OCL_ICD_VENDORS=$QEMU_LD_PREFIX/etc/OpenCL/vendors POCL_CACHE_DIR=$build/pocl CLBLAS_CACHE_PATH=/dev/null

qemu-aarch64 "$build/bin/kgen" devices | grep 'CPU with 128-bit vectors'
qemu-aarch64 "$build/bin/c_program"
qemu-aarch64 "$build/bin/clblast_program"
qemu-aarch64 "$build/bin/kgen" bench sgemm dgemm cgemm -s 200 --seconds 0 --peers none
qemu-aarch64 "$build/bin/kgen_tests" --gtest_brief=1 --gtest_filter="$(grep -v '^#' "$here/sample.txt" | paste -sd :)"
