#!/usr/bin/env bash
# Debian's test programs for CLBlast, unchanged, on our library. Usage: clblast_programs_test.sh LIBRARY [ROUTINE...]
# With no routine, it runs all 50.
set -euo pipefail
library=$1
routines=("${@:2}")
[[ $# -gt 1 ]] || mapfile -t routines < <(find /usr/bin -name 'clblast_test_x*' -printf '%f\n' | sed 's/.*_x//' | sort)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The programs also use helpers that only the real library has, so that is loaded after ours.
real=/usr/lib/$(cc -print-multiarch)/libclblast.so.1

for routine in "${routines[@]}"; do
  KGEN_LOG=1 LD_PRELOAD="$library $real" "clblast_test_x$routine" >"$scratch/out" 2>"$scratch/log" ||
    { grep -aE 'Error|Status|failed' "$scratch/out" | tail && exit 1; }
  passed=$(awk '/test\(s\) passed/ { sum += $1 } END { print sum }' "$scratch/out")
  reached=$(grep -c '; launches ' "$scratch/log")
  echo "$routine: $passed passed, and $reached calls reached us"
  ((passed > 0 && reached >= passed))
done
