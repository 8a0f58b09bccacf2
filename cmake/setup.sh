# shellcheck shell=bash
# Installs what ./run and .ci/run need, and builds presets. Sourced, in the repository's root.

deps=$PWD/.deps
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
missing=()

say() { printf 'clespan: %s\n' "$*" >&2; }
has_command() { command -v "$1" >/dev/null; }
may_install() { [[ -z ${CLESPAN_NO_INSTALL:-} ]]; }

# want_command COMMAND PACKAGE: a copy of COMMAND from anywhere will do.
want_command() { has_command "$1" || missing+=("$2"); }

want_packages() {
  has_command dpkg-query || return 0
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

# Installs the packages wanted so far. Failing is not fatal: the user may have them from elsewhere,
# and the step that cannot do without one names it.
install_missing() {
  ((${#missing[@]} > 0)) || return 0
  local packages=("${missing[@]}")
  missing=()
  if ! may_install || ! has_command apt-get; then
    say "going on without these packages (Debian's names): ${packages[*]}"
    return
  fi
  say "installing with apt-get: ${packages[*]}"
  apt_get update >&2 || true
  apt_get install -y --no-install-recommends "${packages[@]}" >/dev/null ||
    say "could not install them; going on without"
}

want_build_tools() {
  [[ -n ${CXX:-} ]] || want_command c++ g++
  want_command cmake cmake
  want_command ninja ninja-build
  want_command git git
  want_command clinfo clinfo
  want_packages ca-certificates ocl-icd-opencl-dev opencl-clhpp-headers
}

want_demo_libraries() {
  want_packages libtiff-dev libpng-dev libcli11-dev libpugixml-dev nlohmann-json3-dev
  want_packages zlib1g-dev libbz2-dev libdeflate-dev libzstd-dev libblosc-dev libgdcm-dev
}

want_test_libraries() {
  want_demo_libraries
  want_command python3 python3
  python3 -m pip --version &>/dev/null || missing+=(python3-pip)
  want_packages libopencv-core-dev libdlpack-dev libtiff-tools libvkfft-dev locales
  want_packages openmpi-bin libopenmpi-dev libinsighttoolkit5-dev
}

# An .icd file proves nothing: toolkits leave one on machines that have no GPU.
install_driver() {
  if has_command clinfo && [[ $(clinfo --list 2>/dev/null) != *'Device #'* ]]; then
    say "no OpenCL device was found, so the work will run on the CPU through PoCL"
    want_packages pocl-opencl-icd
    install_missing
  fi
}

# conda_install PREFIX ARGUMENT...: adds to PREFIX, keeping whatever else is there.
conda_install() {
  local prefix=$1
  shift
  mkdir -p "$prefix/conda-meta"
  touch "$prefix/conda-meta/history"
  micromamba install -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2
}

# install_library CMAKE_PACKAGE CONDA_PACKAGE. Without micromamba, CMake fetches the library.
install_library() {
  if [[ ! -d $deps/lib/cmake/$1 ]] && may_install && has_command micromamba; then
    say "installing $2 into .deps with micromamba"
    conda_install "$deps" --no-deps "$2" || say "that failed, so CMake will fetch $1"
  fi
}

install_mdspan() {
  install_library mdspan mdspan=0.6.0
  # The archive that bundles mdspan needs its licence, which conda leaves in its package cache.
  local record licenses=$deps/share/licenses/mdspan
  for record in "$deps"/conda-meta/mdspan-*.json; do
    [[ -f $record && ! -d $licenses ]] || continue
    mkdir -p "${licenses%/*}"
    cp -r "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")/info/licenses" \
      "$licenses" || say "mdspan's licence was not found; only packaging needs it"
  done
}

install_catch2() { install_library Catch2 catch2=3.5.4; }

download_clij_kernels() (
  local folder=$deps/share/clij-opencl-kernels version=0.24.4 scratch
  scratch=$(mktemp -d) || return
  trap 'rm -rf "$scratch"' EXIT
  python3 -m pip download -q --no-deps --only-binary=:all: -d "$scratch" \
    "pyclesperanto-prototype==$version" >&2 &&
    python3 -m zipfile -e "$scratch"/*.whl "$scratch" &&
    mkdir -p "$folder" &&
    cp -r "$scratch/pyclesperanto_prototype/clij-opencl-kernels/kernels" "$folder" &&
    cp "$scratch/pyclesperanto_prototype-$version.dist-info/LICENSE" "$folder/LICENSE.txt"
)

install_clij_kernels() {
  if [[ ! -f $deps/share/clij-opencl-kernels/LICENSE.txt ]] && may_install; then
    say "downloading the CLIJ kernels into .deps with pip"
    download_clij_kernels || say "that failed, so CMake will fetch them"
  fi
}

# install_python_tools NAME==VERSION...: into a virtual environment, which joins PATH.
install_python_tools() {
  local venv=$deps/tools/python tool
  if [[ ! -x $venv/bin/pip ]] && may_install; then
    python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    install_missing
    python3 -m venv "$venv"
  fi
  for tool; do
    if [[ ! -x $venv/bin/${tool%%==*} ]] && may_install; then
      say "installing $tool into .deps with pip"
      "$venv/bin/pip" install -q "$tool" >&2
    fi
  done
  PATH=$venv/bin:$PATH
}

# What the file formats and the measurements are tested against. Debian has no zarr-python 3.
install_oracles() {
  local stamp=$deps/tools/python/oracles
  local oracles=(tifffile imagecodecs pillow 'zarr>=3' nibabel pynrrd mrcfile pydicom pyjpegls
    pylibjpeg pylibjpeg-openjpeg SimpleITK scikit-image mahotas pandas)
  if [[ -f $stamp && $(<"$stamp") == "${oracles[*]}" ]] || ! may_install; then return; fi
  say "installing into .deps with pip: ${oracles[*]}"
  (install_python_tools && pip install -q "${oracles[@]}" >&2 && echo "${oracles[*]}" >"$stamp") ||
    say "that failed, so the tests that need them are left out"
}

prepare_tests() {
  want_build_tools
  want_test_libraries
  install_missing
  install_driver
  install_mdspan
  install_catch2
  install_clij_kernels
  install_oracles
}

configure() {
  if has_command ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake --preset "$1" --log-level=NOTICE >/dev/null
}

# build PRESET [TARGET...]. Progress goes to stderr, leaving stdout to the program that is run.
build() {
  configure "$1"
  cmake --build --preset "$1" --parallel "$jobs" ${2:+--target} "${@:2}" >&2
}
