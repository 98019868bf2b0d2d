#!/usr/bin/env bash
# Compiles products for GPUs that are not here. Each must have its matrix instruction, and no kernel that multiplies may
# spill registers. Clang is not NVIDIA's compiler, so there it is only a guide. The current ptxas knows no target before sm_75.
# Usage: assemble_test.sh PATH_TO_KGEN [PATTERN_OF_TARGETS]
# shellcheck disable=SC2317  # The table at the end names the functions.
set -euo pipefail
kgen=$1
targets=${2:-.}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Each leaves its assembly in `assembly`, and prints a line for each kernel that spills.
amd() {
  clang-22 -cl-std=CL1.2 -O3 -w -target amdgcn-amd-amdhsa -mcpu="$1" -nogpulib \
    -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/amdgcn--amdhsa.bc -S kernels.cl -o assembly
  awk '/\.name:/ { name = $2 } /vgpr_spill_count: *[1-9]/ && name ~ /^matmul/' assembly
}

intel() {
  rm -rf dump
  IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir=dump ocloc compile -q -file kernels.cl -device "$1" -options -cl-std=CL1.2 >log
  cat dump/*.asm >assembly
  # It compiles a kernel that spills once more, under the same name with "_1". The slices kernel, which is only a
  # fallback there, spills up to four registers.
  grep -l 'kernel matmul' dump/*.asm | while read -r kernel; do
    [[ -f ${kernel/_simd/_1_simd} ]] || awk '/spill size/ && $NF > 256' "$kernel"
  done
}

nvidia() {
  clang-22 -cl-std=CL1.2 -O3 -w -target nvptx64-nvidia-nvcl -march=sm_75 -nogpulib -Xclang -target-feature -Xclang +ptx87 \
    -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc -S kernels.cl -o - |
    sed -e 's|//@||' -e "s/^\.target sm_75/.target $1/" >assembly
  ptxas -arch "$1" -v assembly -o /dev/null 2>log || cat log
  awk '/Function properties/ { name = $NF } /[1-9][0-9]* bytes spill/ && name ~ /^matmul/' log
}

x86() {
  clang-22 -cl-std=CL1.2 -O3 -w -march="$1" -c kernels.cl -o kernels.o
  objdump -d kernels.o >assembly
  # kgen/vendors/x86.cpp says why inline assembly must stay out of these.
  clang-22 -cl-std=CL1.2 -O3 -w -march="$1" -S -emit-llvm kernels.cl -o - |
    awk '/^define/ { name = $0 } / asm / && name !~ /@(multiply_|configureTiles|releaseTiles)/ { print name; exit 1 }'
}

status=0
while read -r vendor target profile instruction routines; do
  [[ $target =~ $targets ]] || continue
  [[ $vendor != nvidia ]] || command -v ptxas >/dev/null || { echo "$target: ptxas is not installed" && continue; }
  for routine in $routines; do
    forced=()
    [[ $routine != *=* ]] || forced=(--trans TN --strategy "${routine#*=}")
    "$kgen" dump "${routine%=*}" --size 4096 --profile "$profile" "${forced[@]}" >kernels.cl
    spills=$("$vendor" "$target")
    count=$(grep -cE "$instruction" assembly || true)
    echo "$target $routine: $count of $instruction" "${spills:+and spills: $(xargs <<<"$spills")}"
    [[ $count != 0 && -z $spills ]] || status=1
  done
done <<CASES
amd gfx1030 gfx1030 v_dot4 dgemm
amd gfx1100 gfx1100 v_wmma hgemm bgemm sgemm cgemm dgemm zgemm
amd gfx1201 gfx1201 v_wmma hgemm bgemm sgemm cgemm dgemm
amd gfx90a gfx90a v_mfma bgemm sgemm cgemm dgemm zgemm
amd gfx942 gfx942 v_mfma hgemm bgemm sgemm dgemm
intel dg2 dg2 dpas hgemm bgemm sgemm cgemm
intel pvc xe2 dpas hgemm bgemm sgemm dgemm
x86 skylake-avx512 amx tdpb bgemm sgemm dgemm
nvidia sm_75 v100 m8n8k4 hgemm sgemm cgemm
nvidia sm_75 turing mma.sync hgemm sgemm dgemm
nvidia sm_80 a100 mma.sync hgemm sgemm dgemm
nvidia sm_90a h100 wgmma hgemm bgemm sgemm dgemm zgemm
nvidia sm_90a h100 wgmma sgemm=cut,g64x64,i64x64,k32,r2,wgmma,shallow,columns
nvidia sm_90a h100 mma.sync hgemm=cut,g64x64,i32x16,k64,r2,mma bgemm=dots,g16x8,i16x8,k64,s8,r3,mma
nvidia sm_89 ada mma.sync bgemm dgemm
nvidia sm_120 ada mma.sync bgemm dgemm
CASES
exit $status
