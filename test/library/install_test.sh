#!/usr/bin/env bash
# Installs a build, moves the prefix, and uses it from other projects. Usage: install_test.sh BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv "$scratch/first" "$prefix"
library=$(find "$prefix" -name libclBLAS.so.2)
folder=$(dirname "$library")
exported() { nm -D --defined-only "$1" | awk '{ print $3 }' | sort; }

readelf -d "$library" | grep -F 'soname: [libclBLAS.so.2]'
declared=$(grep -ohE '\bclblas[A-Za-z0-9]+\(' "$prefix"/include/*.h | tr -d '(' | sort -u)
diff <(echo "$declared") <(exported "$library" | grep -v '^kgenSubmit_')
[[ $(exported "$folder/libkgenblas_netlib.so" | wc -l) == 62 && $(exported "$folder/libkgen.so" | grep -vc __cxa_get_globals) == 2 ]]
if readelf -d "$folder"/{,kgenblas/}*.so | grep NEEDED | grep -vE 'lib(clBLAS|OpenCL|m|gcc_s|c)\.so|ld-linux'; then
  echo "a library needs more than OpenCL and the C library"
  exit 1
fi
for function in $(nm -D --undefined-only "$library" | grep -oE '\bcl[A-Z][A-Za-z]+'); do
  grep -qF "SPY($function," "$source/test/support/driver_spy.cpp" || { echo "no test can make $function fail"; exit 1; }
done
if readelf -d "$prefix/bin/kgen" | grep -F libstdc++; then exit 1; fi
"$prefix/bin/kgen" devices

read -ra own <<<"${CFLAGS:-}"
strict=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
read -ra flags < <(PKG_CONFIG_PATH=$folder/pkgconfig pkg-config --cflags --libs clBLAS)
cc "${own[@]}" -std=c99 "${strict[@]}" "$source/test/library/c_program.c" -o "$scratch/program" "${flags[@]}" -Wl,-rpath,"$folder"
"$scratch/program"

echo "Our CLBlast has all of the real one's interface, and is found only by those who ask for it."
ours=$folder/kgenblas/libclblast.so.1
real=/usr/lib/$(cc -print-multiarch)/libclblast.so.1
interface() { exported "$1" | grep -E '^CLBlast|^_ZN7clblast.*NS_10StatusCodeE|^_ZN7clblast[0-9]+(ClearCache|FillCache|[A-Za-z]+Parameters)E'; }
if comm -23 <(interface "$real") <(interface "$ours") | grep -vE 'TunerAPI|DispatchException|Error|ToString'; then exit 1; fi
[[ $(exported "$ours" | grep -c ^CLBlast) == 235 && -z $(find "$folder" "$prefix/include" -maxdepth 1 -iname '*clblast*') ]]
read -ra flags < <(PKG_CONFIG_PATH=$folder/kgenblas/pkgconfig pkg-config --cflags --libs clblast)
cc "${own[@]}" -std=c99 "${strict[@]}" "$source/test/library/clblast_program.c" -o "$scratch/program" "${flags[@]}"
c++ "${own[@]}" -fsyntax-only "$source/docs/examples/clblast_gemm.cpp" "${flags[@]}"
LD_LIBRARY_PATH=$folder/kgenblas KGEN_LOG=1 "$scratch/program" 2>&1 | grep 'kgen: isamin'
if LD_LIBRARY_PATH=$folder/kgenblas "$prefix/bin/kgen" bench saxpy -s 9 --seconds 0 --api clblast | grep clblast; then exit 1; fi

cmake -S "$source/docs/examples" -B "$scratch/examples" -DCMAKE_PREFIX_PATH="$prefix;$folder/kgenblas" -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_CXX_FLAGS="-std=c++11 ${strict[*]} -I$prefix/include" >/dev/null
cmake --build "$scratch/examples"
for example in sgemm gemm cholesky fused_gemm clblast_gemm; do "$scratch/examples/$example"; done
diff <(sed -n '/^#include <CL/,/^}/p' "$source/README.md") <(sed 's| *// NOLINT.*||' "$source/docs/examples/gemm.cpp")
shown() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$source/docs/first-steps.md" | sed '1d;$d'; }
diff <(shown c) "$source/docs/examples/sgemm.c"
diff <(shown cpp) <(sed 's| *// NOLINT.*||' "$source/docs/examples/gemm.cpp")
diff <(shown python) "$source/docs/examples/matmul.py"

(cd "$scratch" && cpack --config "$1/CPackConfig.cmake" >/dev/null)
dpkg-deb --field "$scratch"/kgenblas_*.deb Depends | grep 'libc6.*libopencl'

# tools/harden.sh builds this project too.
cmake -S "$source/test/packages" -B "$scratch/nested" -G Ninja -DKGENBLAS_SOURCE="$source" >/dev/null
ninja -C "$scratch/nested" -t commands all >"$scratch/commands"
grep -q libclBLAS "$scratch/commands"
! grep -m 1 -E 'gtest|kgen_command|harness|libkgenblas_netlib' "$scratch/commands"
