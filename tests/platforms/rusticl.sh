#!/usr/bin/env bash
# Runs a program on the CPU device of a current Mesa, which has no double precision and 32 KiB of
# local memory: rusticl.sh FOLDER PROGRAM. Debian 13's backport of Mesa is unpacked into FOLDER.
set -euo pipefail
program=$(realpath "$2")
mkdir -p "$1"
cd "$1"
libraries=$PWD/usr/lib/x86_64-linux-gnu

if [[ ! -f rusticl.icd ]]; then
  # shellcheck disable=SC2016  # apt's own variables
  mirror=$(apt-get indextargets --format '$(RELEASE) $(REPO_URI)' | awk '$1 == "bookworm" { uri = $2 } END { print uri }')
  mkdir -p apt/{lists,archives}/partial
  touch apt/status
  printf "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror %s main\n" \
    trixie trixie-backports >apt/sources.list
  apt=(apt-get -qq -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State=$PWD/apt" -o "Dir::State::status=$PWD/apt/status" -o "Dir::Cache=$PWD/apt")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends -t trixie-backports mesa-opencl-icd
  for package in apt/archives/*.deb; do dpkg -x "$package" .; done
  rm -r apt

  # Mesa looks for clang's headers beside its own folder, and for its built-in functions under a
  # fixed path, which becomes a relative one of the same length.
  mkdir -p usr/lib/lib
  ln -sfn "$PWD"/usr/lib/llvm-*/lib/clang usr/lib/lib/clang
  sed -i --follow-symlinks 's,/usr/lib/clc/spirv,usr//lib/clc/spirv,g' "$libraries/libRusticlOpenCL.so.1"
  echo "$libraries/libRusticlOpenCL.so.1" >rusticl.icd
fi

unset CLESPAN_DEVICE OCL_ICD_FILENAMES
OCL_ICD_VENDORS=$PWD RUSTICL_ENABLE=llvmpipe MESA_SHADER_CACHE_DIR=$PWD/shaders \
  exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:/usr/lib/x86_64-linux-gnu" "$program"
