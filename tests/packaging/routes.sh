#!/usr/bin/env bash
# Builds and runs consumer/ outside the checkout, by each way of getting clespan: routes.sh [ROUTE...]
# It downloads nothing. CMAKE_PREFIX_PATH names the prefix with mdspan and the CLIJ kernels, and
# VCPKG_ROOT a vcpkg; conan is on PATH. `.ci/run packaging` sees to all three.
# shellcheck disable=SC2317  # the routes are called by name
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
deps=$CMAKE_PREFIX_PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source=$scratch/clespan
consumer=$scratch/consumer
export CMAKE_GENERATOR=Ninja

commit_all() {
  git -C "$1" init -q -b main
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.invalid commit -q -m "A snapshot"
}

# expect_steps COUNT COMMAND...: the consumer succeeds, and leaves out none of its steps.
expect_steps() {
  "${@:2}" | tee output
  [[ $(grep -c ': right$' output) == "$1" ]]
}

consume() {
  cmake -S "$consumer" -B build "$@"
  cmake --build build
  expect_steps 3 build/consumer
}

configure_clespan() {
  cmake -S "$source" -B 'clespan build' -DCLESPAN_BUILD_TESTS=OFF -DCLESPAN_BUILD_EXAMPLES=OFF
}

route_subdirectory() {
  cmake -S "$consumer" -B defaults -DCLESPAN_CHECKOUT="$source" -DUSE_CLIJ=OFF
  consume -DCLESPAN_CHECKOUT="$source" -DUSE_TARGET=clespan::clespan
  if find build -name 'libclespan_*.a' | grep .; then false; fi
  consume -DUSE_TARGET=clespan::compiled
  cmake --install build --prefix prefix
  [[ ! -e prefix ]]
}

route_install() {
  configure_clespan
  cmake --install 'clespan build' --prefix prefix
  mv prefix 'moved prefix'
  rm -r 'clespan build'
  if grep -rlF -e "$scratch" -e "$deps" 'moved prefix'; then false; fi
  ls 'moved prefix'/share/licenses/clespan/LICENSE{,.clij-opencl-kernels}
  [[ ! -e 'moved prefix/include/experimental' ]]
  consume -DCMAKE_PREFIX_PATH="$PWD/moved prefix" -DCLESPAN_PARTS='io;tiff;fft;mpi' \
    -DCLESPAN_IO_WITHOUT='DICOM;TIFF;ZARR'
  cmake --build build --target files parts
  expect_steps 2 build/files
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self OMPI_MCA_ess_singleton_isolated=1 expect_steps 3 build/parts
}

# mdspan is fetched as well, from a local repository that git takes for the upstream one.
route_fetchcontent() {
  mkdir -p mdspan/include
  cp -r "$deps/include/experimental" mdspan/include
  cp "$deps/share/licenses/mdspan/LICENSE" mdspan
  commit_all mdspan
  git -C mdspan tag mdspan-0.6.0
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD/mdspan.insteadOf" \
    GIT_CONFIG_VALUE_0=https://github.com/kokkos/mdspan.git
  unset CMAKE_PREFIX_PATH
  consume -DCLESPAN_GIT_URL="file://$source" -DCLESPAN_CLIJ_DIR="$deps/share/clij-opencl-kernels" \
    -DCMAKE_DISABLE_FIND_PACKAGE_mdspan=ON -DCLESPAN_INSTALL=ON
  cmake --install build --prefix prefix
  ls prefix/include/experimental/mdspan prefix/share/licenses/clespan/LICENSE.mdspan
}

route_archive() {
  configure_clespan
  cmake --build 'clespan build' --target package
  tar -xzf 'clespan build'/clespan-*.tar.gz
  mv clespan-*/ unpacked
  ls unpacked/share/licenses/clespan/LICENSE{,.clij-opencl-kernels,.mdspan}
  c++ -std=c++20 -DWITH_CLIJ -Iunpacked/include "$consumer/main.cpp" -lOpenCL -o direct
  expect_steps 2 ./direct
  c++ -std=c++20 -DWITH_CLIJ -DCLESPAN_COMPILED -Iunpacked/include "$consumer/main.cpp" \
    unpacked/include/clespan/compiled.cpp -lOpenCL -o compiled
  expect_steps 2 ./compiled
  CMAKE_PREFIX_PATH=$PWD/unpacked cmake -S "$consumer" -B build \
    -DCMAKE_DISABLE_FIND_PACKAGE_mdspan=ON
}

# The system's packages stand in for ConanCenter's.
route_conan() {
  export CONAN_HOME=$PWD/home
  unset CMAKE_PREFIX_PATH
  conan remote disable '*'
  conan profile detect
  cat >profile <<END
include(default)
[settings]
compiler.cppstd=20
[platform_requires]
opencl-headers/2023.12.14
opencl-clhpp-headers/2023.12.14
opencl-icd-loader/2023.12.14
mdspan/0.6.0
libtiff/4.5.0
openmpi/4.1.4
pugixml/1.13
nlohmann_json/3.11.2
opencv/4.6.0
dlpack/0.6
gdcm/3.0.21
itk/5.2.1
libpng/1.6.39
zlib/1.2.13
bzip2/1.0.8
c-blosc/1.21.3
libdeflate/1.14
zstd/1.5.4
[buildenv]
CMAKE_PREFIX_PATH=+(path)$deps
[conf]
tools.cmake.cmaketoolchain:generator=Ninja
END
  conan graph info "$source/cmake/conan" -pr profile -nr --format json \
    --options='&:with_'{tiff,opencv,dlpack,mpi,dicom,itk,png,scans,zarr}=True >graph.json
  for package in libtiff pugixml nlohmann_json opencv dlpack openmpi gdcm itk libpng bzip2 c-blosc; do
    grep -q "\"$package/" graph.json
  done
  create() { conan create "$source/cmake/conan" -pr profile -nr -s build_type=Debug 2>&1; }
  expect_steps 3 create
}

# Empty ports stand in for the registry's, so the system's packages are used.
route_vcpkg() {
  export VCPKG_DISABLE_METRICS=1 VCPKG_BINARY_SOURCES=clear VCPKG_FORCE_SYSTEM_BINARIES=1 \
    X_VCPKG_ASSET_SOURCES='clear;x-block-origin'
  for port in opencl mdspan tiff pugixml nlohmann-json opencv4 dlpack mpi itk gdcm libpng zlib bzip2 \
    blosc libdeflate zstd; do
    mkdir -p "ports/$port"
    echo 'set(VCPKG_POLICY_EMPTY_PACKAGE enabled)' >"ports/$port/portfile.cmake"
    echo "{\"name\": \"$port\", \"version\": \"1\"}" >"ports/$port/vcpkg.json"
  done
  "$VCPKG_ROOT/vcpkg" install 'clespan[tiff,opencv,dlpack,mpi,dicom,itk,png,scans,zarr]' \
    --dry-run --x-install-root=plan --overlay-ports={ports,"$source/cmake/vcpkg"} | tee plan.txt
  for port in ports/*; do grep -q " ${port#ports/}\b" plan.txt; done
  consume -DCMAKE_TOOLCHAIN_FILE="$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
    -DVCPKG_OVERLAY_PORTS="$PWD/ports;$source/cmake/vcpkg" \
    -DVCPKG_INSTALL_OPTIONS="--no-downloads;--x-buildtrees-root=$PWD/trees;--x-packages-root=$PWD/packages"
  grep -q clij-opencl-kernels build/vcpkg_installed/*/share/clespan/copyright
  # The port's version is written by hand.
  local version
  version=$(sed -n 's/^project(clespan VERSION \([^ ]*\).*/\1/p' "$source/CMakeLists.txt")
  grep -qF "\"version\": \"$version\"" "$source/cmake/vcpkg/clespan/vcpkg.json"
}

mkdir "$source"
git -C "$checkout" ls-files -z --cached --others --exclude-standard |
  tar -C "$checkout" --null -T - --ignore-failed-read -c | tar -C "$source" -x
commit_all "$source"
cp -r "$source/tests/packaging/consumer" "$consumer"

take_route() {
  local start=$SECONDS status
  mkdir "$scratch/$1"
  # Not `route || ...`, which would turn errexit off inside it.
  set +e
  (set -ex; cd "$scratch/$1"; "route_$1") &>"$scratch/$1.log"
  status=$?
  if ((status == 0)); then
    echo "$1 passed in $((SECONDS - start)) s"
    touch "$scratch/$1.passed"
  else
    tail -n 60 "$scratch/$1.log"
    echo "$1 FAILED"
  fi
}

(($# > 0)) || set -- subdirectory archive install fetchcontent conan vcpkg
# A route mostly compiles one file at a time, so two run at once.
for route; do
  (($(jobs -rp | wc -l) < 2)) || wait -n
  take_route "$route" &
done
wait
for route; do [[ -e $scratch/$route.passed ]]; done
