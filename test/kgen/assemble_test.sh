#!/usr/bin/env bash
# Assembles the kernels of NVIDIA's engines without a GPU, and fails if one spills registers.
# Clang is not the driver's compiler, so this is a guide to what the driver does. Usage: assemble_test.sh PATH_TO_KGEN
set -euo pipefail
command -v ptxas >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

while read -r profile target routine; do
  "$1" dump "$routine" --size 4096 --profile "$profile" >"$scratch/kernels.cl"
  grep -q 'mma' "$scratch/kernels.cl"
  clang-15 -cl-std=CL1.2 -O3 -w -target nvptx64-nvidia-nvcl -march=sm_80 -Xclang -target-feature -Xclang +ptx75 \
    -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc -S "$scratch/kernels.cl" -o - |
    sed -e 's|//@||' -e 's/^\.version.*/.version 8.4/' -e "s/^\.target sm_80/.target $target/" >"$scratch/kernels.ptx"
  ptxas -arch "$target" -v "$scratch/kernels.ptx" -o /dev/null 2>&1 | tee "$scratch/log"
  if grep -E '[1-9][0-9]* bytes spill' "$scratch/log"; then exit 1; fi
done <<CASES
h100 sm_90a sgemm
h100 sm_90a dgemm
h100 sm_90a hgemm
h100 sm_90a zgemm
h100 sm_90a bgemm
CASES
