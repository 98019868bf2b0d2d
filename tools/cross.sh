#!/usr/bin/env bash
# Puts a cross compiler and the target's libraries in build-TARGET, for the preset of that name. It needs micromamba.
# Usage: tools/cross.sh windows | arm
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

target=${1:-}
folder=$PWD/build-$target
sysroot=$folder/sysroot

fetch_compiler() { [[ -d $folder/gcc ]] || micromamba create -y -q -p "$folder/gcc" -c conda-forge "$1"; }

case $target in
  windows)
    install_missing ninja-build pkgconf wine wine64 opencl-clhpp-headers libcli11-dev nlohmann-json3-dev libxxhash-dev googletest
    fetch_compiler gxx_impl_win-64
    [[ -d $sysroot ]] || micromamba create -y -q -p "$sysroot" -c conda-forge --platform win-64 --no-deps libffi libopenblas
    prefix=$sysroot/Library
    # It names the folder in which it was built.
    sed -i "s|=/.*/Library|=$prefix|" "$prefix/lib/pkgconfig/libffi.pc"
    mkdir -p "$prefix/share/cmake"
    # These are only headers, and the same for every system.
    cp -r /usr/include/{CL,CLI,nlohmann,xxhash.h} "$prefix/include"
    cp -r /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
    # MinGW links against a DLL itself, and Wine's has the name and the functions of Windows's.
    cp /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll "$prefix/lib/libOpenCL.dll.a"
    cmake -S /usr/src/googletest -B "$folder/gtest" -G Ninja --toolchain "$PWD/cmake/toolchains/Windows.cmake" \
      --install-prefix "$prefix" -DBUILD_GMOCK=OFF -Wno-deprecated
    cmake --build "$folder/gtest" --target install
    ;;
  arm)
    install_missing ninja-build pkgconf qemu-user
    fetch_compiler gxx_impl_linux-aarch64
    [[ ! -d $sysroot ]] || exit 0
    # With a state of its own, apt fetches the packages and all that they need, and the system's stay as they are.
    mkdir -p "$folder"/apt/{lists,archives}/partial
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$folder/apt"
      -o Dir::State::status=/dev/null -o Dir::Cache="$folder/apt" -o Debug::NoLocking=true)
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends libc6-dev pocl-opencl-icd ocl-icd-opencl-dev \
      opencl-clhpp-headers libcli11-dev nlohmann-json3-dev libxxhash-dev libffi-dev libgtest-dev libopenblas0-serial
    for package in "$folder"/apt/archives/*.deb; do dpkg -x "$package" "$sysroot.part"; done
    # A link to an absolute path would lead out to the host's files.
    find "$sysroot.part" -lname '/*' -printf '%p %l\n' | while read -r link path; do ln -sfnr "$sysroot.part$path" "$link"; done
    # QEMU shows this in place of the host's. PoCL prints a warning if it finds no clock.
    mkdir -p "$sysroot.part/proc"
    printf 'processor\t: %s\nBogoMIPS\t: 2500.00\n\n' $(seq 0 $(($(nproc) - 1))) >"$sysroot.part/proc/cpuinfo"
    mv "$sysroot.part" "$sysroot"
    ;;
  *)
    echo "usage: tools/cross.sh windows | arm" >&2
    exit 2
    ;;
esac
