#!/usr/bin/env bash
# Checks formatting and runs the linters. It reads the compile commands that `tools/setup.sh test` leaves in ./build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
install_missing clang-tidy-22 shellcheck python3-venv
linters=build/linters
[[ -d $linters ]] || /usr/bin/python3 -m venv $linters
$linters/bin/pip install -q clang-format==23.1.8 ruff==0.17.8 mypy==2.5.0

folders=(docs include kgen library test tools)
find "${folders[@]}" -name '*.[ch]' -print0 -o -name '*.[ch]pp' -print0 | xargs -0 $linters/bin/clang-format --dry-run --Werror
find "${folders[@]}" -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run
$linters/bin/ruff check --no-cache "${folders[@]}"
$linters/bin/ruff format --no-cache --check "${folders[@]}"
find "${folders[@]}" -name '*.py' -print0 | xargs -0 $linters/bin/mypy --cache-dir build/mypy

# A name that two headers define would link in silence. In one file, it does not compile.
find kgen library tools test -name '*.hpp' -printf '#include "%p"\n' |
  g++ -std=c++23 -fsyntax-only -w -I. -Ikgen -Ilibrary -Itools -Itest -Iinclude -DCL_HPP_ENABLE_EXCEPTIONS \
    -DCL_HPP_TARGET_OPENCL_VERSION=120 -DCL_HPP_MINIMUM_OPENCL_VERSION=120 -x c++ -

# Clang cannot read GCC's precompiled headers.
sed -E 's/ -Winvalid-pch| -include [^ ]*cmake_pch.hxx//g' build/compile_commands.json >$linters/compile_commands.json
find "${folders[@]}" -name '*.c' -print0 -o -name '*.cpp' -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p $linters --extra-arg="$(gcc_library_option)" --quiet 2>&1 |
  sed '/warnings\? generated/d'
echo "The linters found nothing."
