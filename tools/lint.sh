#!/usr/bin/env bash
# Checks formatting and runs the linters. It needs the packages that `tools/setup.sh test` installs.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
install_missing clang-22 clang-tidy-22 shellcheck python3-venv
linters=build/linters
[[ -d $linters ]] || /usr/bin/python3 -m venv $linters
$linters/bin/pip install -q clang-format==23.1.8 ruff==0.17.8 mypy==2.5.0

folders=(docs include kgen library test tools)
find "${folders[@]}" -name '*.[ch]' -print0 -o -name '*.[ch]pp' -print0 | xargs -0 $linters/bin/clang-format --dry-run --Werror
find "${folders[@]}" -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run test/cross/qemu/ld
$linters/bin/ruff check --no-cache "${folders[@]}"
$linters/bin/ruff format --no-cache --check "${folders[@]}"
find "${folders[@]}" -name '*.py' -print0 | xargs -0 $linters/bin/mypy --cache-dir build/mypy

opencl=(-DCL_HPP_ENABLE_EXCEPTIONS -DCL_{TARGET,HPP_TARGET,HPP_MINIMUM}_OPENCL_VERSION=120)
# A name that two headers define would link in silence. In one file, it does not compile.
find kgen library tools test -name '*.hpp' -printf '#include "%p"\n' |
  g++ -std=c++23 -fsyntax-only -w -I. -Ikgen -Ilibrary -Itools -Itest -Iinclude -Iinclude/kgenblas "${opencl[@]}" -x c++ -

# Clang reads a folder as one file, as the build does, but cannot use GCC's precompiled headers.
cmake --preset test -B $linters/folders -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
sed -E 's/ -fno-rtti//' $linters/folders/compile_commands.json >$linters/compile_commands.json
# Files for Windows are not in this build; `tools/harden.sh windows` compiles them with warnings as errors.
sed -nE 's/^ *"file": "(.*)",?$/\1/p' $linters/compile_commands.json | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p $linters --config-file .clang-tidy --extra-arg="$(gcc_library_option)" --quiet 2>&1 |
  sed '/warnings\? generated/d'
echo "The linters found nothing."
