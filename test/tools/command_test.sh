#!/usr/bin/env bash
# Runs the kgen command as a user would. Usage: command_test.sh PATH_TO_KGEN
set -euo pipefail
kgen=$1
export KGEN_DEVICE=${KGEN_DEVICE:-PoCL}
output=

# expect STATUS PATTERN ARGUMENTS...
expect() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  output=$("$kgen" "$@" 2>&1) || status=$?
  if [[ $status != "$wanted" || ! $output =~ $pattern ]]; then
    printf 'kgen %s: wanted status %s and /%s/, got %s:\n%.2000s\n' "$*" "$wanted" "$pattern" "$status" "$output"
    exit 1
  fi
}

compiles() { clang -x cl -cl-std=CL1.2 -cl-no-stdinc -include opencl-c.h -target "$1" -Werror -fsyntax-only - <<<"$output"; }

expect 0 '0: .*Profiles.* h100' devices
expect 0 'matmul_[0-9a-f]+: m 1024, n 1024, k 1024; [0-9]+x[0-9]+x1 groups' dump sgemm -m 1024 -n 1024 -k 1024
expect 0 'Strategy: direct,g16x8,i4x4,k8,v4,s8' dump sgemm --layout row --trans TN --strategy direct,g16x8,i4x4,k8,v4,s8
for profile in avx512 neon amd mali; do
  expect 0 'void solve_' dump sgemm hgemm chemm cher2k strmm ctrsm --size 30 3000 --variant all --profile "$profile"
  compiles spir64
  expect 0 'void reduce_' dump cswap saxpy srotm srotmg crotg cdotc snrm2 icamax hgemv cgbmv chpmv stpmv ctbsv strsv cher2 --size 30 3000 --variant all --profile "$profile"
  compiles spir64
done
for profile in h100 a100; do
  expect 0 'mma.sync.aligned.m[0-9]+n8k4' dump sgemm zgemm hgemm bsgemm ssyrk dsymm --size 4096 4095 --profile "$profile"
  compiles nvptx64-nvidia-nvcl
done
expect 0 'wgmma.mma_async' dump sgemm --size 4096 --profile h100
expect 0 'bufferOffsets' dump sgemm --size 64 --batch 9 --list --profile h100

expect 0 'sgemm col TN 40x30x20 +kgen .* checked.* openblas .*x' bench sgemm -s 40x30x20 -t TN --peers openblas --seconds 0
expect 0 '"name": "kgen".*"gflops".*"name": "openblas".*"ratio"' bench sgemm -s 40 --peers openblas --seconds 0 --json
expect 0 'first SGEMM.*more than a bare launch' latency

expect 1 "no routine is named 'xgemm'.* sgemm" dump xgemm
expect 1 "no variant 'XY'; it has NN NT TN TT" dump sgemm -t XY
expect 1 "size '4x' is not N" bench sgemm -s 4x
expect 1 'N is 0' dump sgemm -s 4x0x4
expect 1 'profiles are: avx512' dump sgemm --profile z80
expect 1 'no double precision' dump dgemm --profile mali
expect 1 'the device allows 64' dump sgemm --profile small --strategy local,g64x64,i4x4,k8
expect 1 'work-items' bench sgemm -s 8 --peers none --seconds 0 --strategy local,g1024x1024,i2x2,k8
expect 1 'no OpenCL device matches' bench sgemm --device 99
expect 2 'help' dump
