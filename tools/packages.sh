# shellcheck shell=bash

# Installs those of the named Debian packages that are not installed.
install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep 'ok installed' >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Prints the option with which Clang takes the C++ library of the GCC on the PATH. Debian's own is too old.
gcc_library_option() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }
