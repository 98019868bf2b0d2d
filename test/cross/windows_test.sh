#!/usr/bin/env bash
# Installs the build for Windows, uses it under Wine, and runs a sample of the tests. Usage: windows_test.sh BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C.UTF-8 WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='winemenubuilder.exe,mscoree,mshtml='
prefix="$scratch/Mes fichiers é東"
cmake --install "$build" --prefix "$prefix" >/dev/null
bin=$prefix/bin

exported() { objdump -p "$1" | awk '/Name Pointer\] Table/ { on = 1; next } !NF { on = 0 } on { print $NF }' | sort; }
declared=$(grep -ohE '\bclblas[A-Za-z0-9]+\(' "$prefix"/include/*.h | tr -d '(' | sort -u)
diff <(echo "$declared") <(exported "$bin/clBLAS.dll" | grep -v '^kgenSubmit_')
[[ $(exported "$bin/kgenblas/clblast.dll" | grep -v ^_ZN7clblast | cut -c -7 | uniq -c | xargs) == '235 CLBlast' ]]
[[ $(exported "$bin/kgen.dll" | wc -l) == 2 ]]
if objdump -p "$bin"/{clBLAS,kgenblas/clblast}.dll | grep 'DLL Name' | grep -viE 'api-ms-win-crt|(kernel32|advapi32|opencl|clBLAS)\.dll'; then
  echo "a library needs more than OpenCL and Windows"
  exit 1
fi

dependencies="$build/sysroot/Library/bin;$build/gcc/x86_64-w64-mingw32/lib"
export WINEPATH="$bin;$bin/kgenblas;$dependencies"
# Windows's headers come first, with their macros, as in many programs.
cmake -S "$source/docs/examples" -B "$scratch/examples" -G Ninja --toolchain "$source/cmake/toolchains/Windows.cmake" \
  -DclBLAS_DIR="$prefix/lib/cmake/clBLAS" -DCLBlast_DIR="$prefix/lib/kgenblas/cmake" \
  -DCMAKE_CXX_FLAGS="-std=c++11 -include windows.h" >/dev/null
cmake --build "$scratch/examples"
for example in sgemm gemm cholesky fused_gemm clblast_gemm; do wine "$scratch/examples/$example.exe"; done

wine "$bin/kgen.exe" bench zgemm -s 50 --seconds 0 --api clblast --peers none | grep checked
wine "$bin/kgen.exe" cache | grep -F 'AppData\Local\kgenblas'
folder=$(winepath -w "$prefix")
CLBLAS_CACHE_PATH=$folder CLBLAS_STORAGE_PATH=$folder wine "$bin/kgen.exe" tune sgemm -s 20 --seconds 1 | grep -F "$folder"
ls "$prefix"/*.json "$prefix"/kgenblas/*.kgen >/dev/null

export WINEPATH="$dependencies;$build/bin/kgenblas" CLBLAS_CACHE_PATH=NUL
wine "$build/bin/c_program.exe"
wine "$build/bin/clblast_program.exe"
wine "$build/bin/kgen_tests.exe" --gtest_brief=1 --gtest_filter="$(grep -v '^#' "$source/test/cross/sample.txt" | paste -sd :):\
Faults.*:Queues.*:Lifetime.*:Workspace.*:Stacks.*:Standalone.*:Planner.*:Order/*"
