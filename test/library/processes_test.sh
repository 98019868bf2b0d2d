#!/usr/bin/env bash
# What processes do to each other through the cache, and how they end.
# Usage: processes_test.sh PATH_TO_KGEN PATH_TO_EXIT_PROGRAM PATH_TO_LIBRARY
set -euo pipefail
kgen=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export KGEN_DEVICE=${KGEN_DEVICE:-PoCL} CLBLAS_CACHE_PATH=$scratch KGEN_LOG=1
entries=$scratch/kgenblas

# The benchmark fails if a result is wrong.
check() { "$kgen" bench sgemm sdot -s 50 --peers none --seconds 0 >"$scratch/log" 2>&1; }
expect_log() { check && grep -q "$1" "$scratch/log"; }

echo "Several processes fill one cache."
children=()
for _ in 1 2 3 4; do
  check &
  children+=($!)
done
for child in "${children[@]}"; do wait "$child"; done
expect_log 'hit on disk'
# Two kernels, and the product's known answer.
[[ $(find "$entries" -type f | wc -l) == 3 ]]

echo "A truncated entry, and an altered one, are built again."
mapfile -t files < <(find "$entries" -type f -size +3000c -exec grep -L 'known answer' {} +)
truncate -s 3000 "${files[0]}"
printf 'XXXX' | dd of="${files[1]}" bs=1 seek=900 conv=notrunc status=none
expect_log 'cache miss'
if grep 'hit on disk' "$scratch/log"; then exit 1; fi

echo "A writer that is killed, or whose disk is full, leaves no entry."
# A write beyond the limit on a file's size raises SIGXFSZ, or fails if that is ignored. The driver's own files are
# in its cache by now, so the write is ours.
for action in - ''; do
  rm -f "$entries"/*
  # shellcheck disable=SC2064
  (trap "$action" XFSZ && ulimit -c 0 -f 2 && check) || true
  [[ -z $(find "$entries" -name '*.kgen') ]]
  expect_log 'cache miss'
done

for ending in '' finish teardown dlclose 'teardown dlclose' 'finish teardown dlclose'; do
  echo "Ending with: $ending"
  # shellcheck disable=SC2086
  KGEN_LOG=0 "$2" "$3" $ending
done
