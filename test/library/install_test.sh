#!/usr/bin/env bash
# Installs a build into a new prefix and uses it from there. Usage: install_test.sh BUILD_FOLDER
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
cmake --install "$1" --prefix "$prefix"
library=$(find "$prefix" -name libclBLAS.so.2)
folder=$(dirname "$library")

readelf -d "$library" | grep -F 'soname: [libclBLAS.so.2]'
declared=$(grep -ohE '\bclblas[A-Za-z0-9]+\(' "$prefix"/include/*.h | tr -d '(' | sort -u)
diff <(echo "$declared") <(nm -D --defined-only "$library" | awk '{ print $3 }' | sort)
if readelf -d "$library" | grep NEEDED | grep -vE 'lib(OpenCL|stdc\+\+|m|gcc_s|c)\.so|ld-linux'; then
  echo "the library needs more than OpenCL and the C++ runtime"
  exit 1
fi

for function in $(nm -D --undefined-only "$library" | grep -oE '\bcl[A-Z][A-Za-z]+'); do
  grep -qF "SPY($function," "$(dirname "$0")/../support/driver_spy.cpp" || { echo "no test can make $function fail"; exit 1; }
done

cc -std=c99 -Wall -Wextra -Werror -I"$prefix/include" "$(dirname "$0")/c_program.c" -o "$prefix/program" \
  -L"$folder" -Wl,-rpath,"$folder" -lclBLAS -lOpenCL
"$prefix/program"
"$prefix/bin/kgen" devices
