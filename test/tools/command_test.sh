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

compiles() { clang -x cl -cl-std=CL1.2 -cl-no-stdinc -include opencl-c.h -target "$1" "${@:2}" -Werror -fsyntax-only - <<<"$output"; }

expect 0 '0: .*Profiles.* h100' devices
expect 0 'matmul_[0-9a-f]+: m 1024, n 1024, k 1024; [0-9]+x[0-9]+x1 groups' dump sgemm -m 1024 -n 1024 -k 1024
expect 0 'Strategy: direct,g16x8,i4x4,k8,v4,s8' dump sgemm --layout row --trans TN --strategy direct,g16x8,i4x4,k8,v4,s8
for profile in neon amd intel mali adreno; do
  expect 0 'void solve_' dump sgemm hgemm chemm cher2k strmm ctrsm --size 30 3000 --variant all --profile "$profile"
  compiles spir64 -Xclang -cl-ext=-cl_khr_fp64
  expect 0 'void reduce_' dump cswap saxpy srotm srotmg crotg cdotc snrm2 icamax hgemv cgbmv chpmv stpmv ctbsv strsv cher2 --size 30 3000 --variant all --profile "$profile"
  compiles spir64 -Xclang -cl-ext=-cl_khr_fp64
done
for profile in h100 a100; do
  expect 0 'mma.sync.aligned.m[0-9]+n8k4' dump sgemm zgemm hgemm bsgemm ssyrk dsymm --size 4096 4095 --profile "$profile"
  compiles nvptx64-nvidia-nvcl
done
expect 0 'wgmma.mma_async' dump sgemm --size 4096 --profile h100
expect 0 'bufferOffsets' dump sgemm --size 64 --batch 9 --list --profile h100
expect 0 'patches' dump sconvgemm hconvgemm cim2col scol2im homatcopy --size 64 --profile mali
compiles spir64 -Xclang -cl-ext=-cl_khr_fp64

expect 0 'sgemm col TN 40x30x20 +kgen .* checked.* openblas .*x' bench sgemm -s 40x30x20 -t TN --peers openblas --seconds 0
expect 0 '"name": "kgen".*"gflops".*"name": "openblas".*"ratio"' bench sgemm -s 40 --peers openblas --seconds 0 --json
expect 0 'first SGEMM.*more than a bare launch' latency
# It compiles for a minute or two.
[[ -z ${KGEN_TEST_ALL:-} ]] || expect 0 '58 of 58 routines are right.*sgemv.*All results are right' check

expect 0 'in 3 cases: .* geometric mean' bench sgemm --random 3 --seed 9 -k 16 -n 16 --peers openblas --seconds 0

expect 0 'chosen .*,p[0-9]+ .*runners-up.*merge steps.*occupancy .*limited by.*traffic.*memory-bound.*groups of 256' explain sgemm -t TN -s 32x32x100000 -p h100
expect 0 'wgmma.*compute-bound' explain sgemm -s 4096 -p h100
expect 0 'chosen +flippeddots.* 1 merge steps' explain hgemm -t TN -s 8x3200x3200 -p h100
KGEN_ARITHMETIC=fma expect 0 'chosen +local' explain sgemm -s 4096 -p h100
expect 0 'memory-bound' explain sgemv
expect 0 'strategy +streaming.*solver +local' explain sgemv strsm -p h100
KGEN_DEVICE=nonsense expect 1 "Profiles.*KGEN_DEVICE is 'nonsense'|KGEN_DEVICE is 'nonsense'.*Profiles" devices

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CLBLAS_STORAGE_PATH=$scratch/tuning CLBLAS_CACHE_PATH=$scratch/cache
expect 0 'sgemm.* built.*strsv.* built' tune sgemm strsv -s 77 --build-only
KGEN_LOG=1 expect 0 'cache hit on disk' bench sgemm -s 77 --peers none --seconds 0
expect 0 'sdot +2 kernels' tune sdot --build-only --every-call
"$kgen" survey sgemm -s 77 78 --seconds 0 >"$scratch/survey.json"
expect 0 '1 calls to fit.*the choice loses' fit "$scratch/survey.json"
echo '{}' >"$scratch/survey.json"
expect 1 'device' fit "$scratch/survey.json"
touch "$CLBLAS_CACHE_PATH/kgenblas/notes.txt"
expect 0 'cache/kgenblas: [1-9][0-9]* entries' cache
expect 0 'removed [1-9]' cache --clear
expect 0 ': 0 entries' cache
rm "$CLBLAS_CACHE_PATH/kgenblas/notes.txt"
CLBLAS_CACHE_PATH=/dev/null expect 1 'the cache is off.*Set CLBLAS_CACHE_PATH' cache
OCL_ICD_VENDORS=$scratch expect 1 'install.*pocl-opencl-icd' devices
expect 0 'kgen +.*checked.*% of .*16 MiB.*compute.*transfer' bench sgemm -s 77 --host --memory 16 --peers none --seconds 0
expect 0 'Memory: read [0-9.]+, copy' probe
expect 0 '% of launch' bench saxpy -s 100 --peers none --seconds 0
expect 0 '[0-9]+ tried, 0 failed' tune sgemm -s 77 --seconds 2
file=("$CLBLAS_STORAGE_PATH"/*.json)
"$kgen" tune sgemm -s 300 --seconds 1000 >"$scratch/log" &
sleep 5 && kill -TERM $! && { wait $! || true; }
grep -z 'tried.*The results are in' "$scratch/log" >/dev/null
sed -i '/"type"/d; s/"shapes": \[/&{"type":"f32","trans":"NN","m":77,"n":77,"k":77,"batch":1,"strategy":"direct,g8x8,i2x2,k1"}/' "${file[0]}"
expect 0 'tuned +direct,g8x8' explain sgemm -s 77
KGEN_LOG=1 expect 0 'strategy direct,g8x8' bench sgemm -s 77 --peers none --seconds 0
echo '}' >>"${file[0]}"
expect 1 'tuning file .* cannot be used: it is not valid JSON' tune sgemm -s 77
expect 0 'checked' bench sgemm -s 77 --peers none --seconds 0
rm "${file[0]}"
expect 1 'only GEMM' tune strsm

"$kgen" bench sgemm -s 32 64 --peers openblas --seconds 0 --json >"$scratch/bench.json"
for kind in size roofline; do
  MPLCONFIGDIR=$scratch /usr/bin/python3 "$(dirname "$0")/../../tools/plot.py" $kind "$scratch/bench.json" -o "$scratch/plot.svg"
  grep -F openblas "$scratch/plot.svg" >/dev/null
done

expect 2 "no routine is named 'xgemm'.* sgemm" dump xgemm
expect 2 "no variant 'XY'; it has NN NT TN TT" dump sgemm -t XY
expect 2 "size '4x' is not N" bench sgemm -s 4x
expect 2 'N is 0' dump sgemm -s 4x0x4
expect 1 'profiles are: avx512' dump sgemm --profile z80
expect 1 'no double precision' dump dgemm --profile mali
expect 1 'the device allows 64' dump sgemm --profile small --strategy local,g64x64,i4x4,k8
expect 1 'work-items' bench sgemm -s 8 --peers none --seconds 0 --strategy local,g1024x1024,i2x2,k8
expect 1 'no OpenCL device matches' bench sgemm --device 99
expect 2 'help' dump
expect 2 'not expected: foo' foo
expect 2 'NaN' bench sgemm --seconds nan
expect 2 'strategy' dump sgemm --strategy foo
expect 0 'openblas +it is not installed, or cannot' bench hgemm -s 8 --peers openblas --seconds 0
if "$kgen" devices >/dev/full; then exit 1; fi
expect 0 'Example:.*kgen bench sgemm' bench --help
