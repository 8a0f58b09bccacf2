#!/usr/bin/env bash
# Builds for Arm64 and for Windows, and runs the latter under Wine: cross.sh KERNELS MDSPAN, the
# folders of the embedded kernels and of mdspan's headers.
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

{
  printf 'LIBRARY OpenCL.dll\nEXPORTS\n'
  grep -oE '^cl[A-Z][A-Za-z0-9]+' /usr/include/CL/cl.h | sort -u
} >OpenCL.def
x86_64-w64-mingw32-dlltool -d OpenCL.def -l libOpenCL.a

for_windows() { x86_64-w64-mingw32-g++-posix "${flags[@]}" -Wa,-mbig-obj -static "$@"; }
(
  aarch64-linux-gnu-g++ "${flags[@]}" -Wno-psabi -c "$root/include/clespan/compiled.cpp"
  for_windows -o first.exe "$root/examples/getting_started.cpp" -L. -lOpenCL
) &
others=$!
for_windows "${formats[@]}" -fsyntax-only after.cpp before.cpp
for_windows -o files.exe "$root/tests/platforms/files.cpp" -L. -lOpenCL
for_windows -DCLESPAN_IO_ZLIB -o scans.exe "$root/tests/platforms/scans.cpp" -L. -lOpenCL -lz
wait $others

export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8 CLESPAN_TEST_LETTERS=µя
wine files.exe
wine scans.exe
wine first.exe
wineserver --wait
