#!/usr/bin/env bash
# Checks formatting and runs the linters. It reads the compile commands that `tools/setup.sh test` leaves in ./build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
install_missing clang-format clang-tidy shellcheck

folders=(include kgen library test tools)
find "${folders[@]}" -name '*.[ch]' -print0 -o -name '*.[ch]pp' -print0 | xargs -0 clang-format --dry-run --Werror
find "${folders[@]}" -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run
find "${folders[@]}" -name '*.c' -print0 -o -name '*.cpp' -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 | sed '/warnings\? generated/d'
echo "The linters found nothing."
