#!/usr/bin/env bash
# Checks formatting and runs the linters. It reads the compile commands that `tools/setup.sh test` leaves in ./build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
install_missing clang-format clang-tidy-22  shellcheck python3-venv
[[ -x build/linters/bin/ruff ]] || { /usr/bin/python3 -m venv build/linters && build/linters/bin/pip install -q ruff==0.8.6 mypy==1.14.1; }

folders=(docs include kgen library test tools)
find "${folders[@]}" -name '*.[ch]' -print0 -o -name '*.[ch]pp' -print0 | xargs -0 clang-format --dry-run --Werror
find "${folders[@]}" -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run
build/linters/bin/ruff check --no-cache "${folders[@]}"
build/linters/bin/ruff format --no-cache --check "${folders[@]}"
find "${folders[@]}" -name '*.py' -print0 | xargs -0 build/linters/bin/mypy --cache-dir build/mypy
find "${folders[@]}" -name '*.c' -print0 -o -name '*.cpp' -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet 2>&1 | sed '/warnings\? generated/d'
echo "The linters found nothing."
