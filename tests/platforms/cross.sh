#!/usr/bin/env bash
# Builds for Windows and for Arm64, and runs what needs no device under Wine: cross.sh KERNELS MDSPAN,
# the folders of the embedded kernels and of mdspan's headers.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(-std=c++20 -Wall -Wextra -Werror "-I$root/include" "-I$(realpath "$1")"
  -isystem "$(realpath "$2")" -isystem "$work/include" -isystem /usr/include/gdcm-3.0)
formats=(-DCLESPAN_IO_{BZIP2,DICOM,PNG,TIFF,ZARR,ZLIB})
cd "$work"

# The libraries' headers, without those of this system's C library.
mkdir include
ln -s /usr/include/{CL,nlohmann,pugi*.hpp,png*.h,zlib.h,zconf.h,bzlib.h,zstd.h,libdeflate.h,blosc*.h} \
  /usr/include/*-linux-gnu/tiff*.h include
for header in "$root"/include/clespan/{clespan.hpp,io/*.hpp}; do
  echo "#include <${header#"$root/include/"}>"
done >all.hpp
# Microsoft's own <windows.h> defines `small` too.
printf '#include <windows.h>\n#define small char\n#include "all.hpp"\n' >after.cpp
printf '#include "all.hpp"\n#include <windows.h>\n' >before.cpp

aarch64-linux-gnu-g++ "${flags[@]}" -Wno-psabi -c "$root/include/clespan/compiled.cpp" \
  "$root/tests/platforms/files.cpp" &
arm=$!
x86_64-w64-mingw32-g++-posix "${flags[@]}" "${formats[@]}" -fsyntax-only after.cpp before.cpp
x86_64-w64-mingw32-g++-posix "${flags[@]}" -Wa,-mbig-obj -static -o files.exe \
  "$root/tests/platforms/files.cpp"
wait $arm

export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8 CLESPAN_TEST_LETTERS=µя
wine files.exe
wineserver --wait
