# Installs PyTorch, transformers and ONNX Runtime, and emulators for AVX-512 and NEON, and unpacks
# the contracts that they are tried on. Sourced by .ci/run.

install_nn_python() {
  local torch=2.14.1
  local packages=(transformers==5.27.1 tokenizers==0.23.3 onnxruntime==1.32.0 onnx==1.24.0 ruff==0.17.8 mypy==2.5.0)
  local prefix="$ASSAY_TOOLS/nn-python" wanted="$torch ${packages[*]}"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "$wanted" ]]; then
    rm -rf "$prefix"
    if command -v micromamba >/dev/null; then # PyPI's torch brings gigabytes of CUDA
      micromamba create -q -y -p "$prefix" -c conda-forge python=3.13 "pytorch-cpu=$torch" pip
    else
      python3 -m venv "$prefix"
      packages+=("torch==$torch")
    fi
    "$prefix/bin/pip" install -q "${packages[@]}"
    echo "$wanted" >"$prefix/installed"
  fi
  export ASSAY_NN_PYTHON="$prefix/bin/python"
}

# Bochs has had AVX512-BF16 only since Debian 13, so that release's packages are unpacked into a
# folder, from the machine's own mirror. The system's packages are left alone.
install_emulators() {
  local release=trixie
  local root="$ASSAY_TOOLS/emulators-$release" mirror kernel package
  export ASSAY_EMULATORS="$root"
  [[ -e "$root/installed" ]] && return
  rm -rf "$root"
  mkdir -p "$root"/apt/{lists,archives}/partial
  local state=(-qq -oDir::State::Lists="$root/apt/lists" -oDir::Cache="$root/apt" -oAPT::Sandbox::User="$(id -un)")
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$root/apt/sources.list"
  state+=(-oDir::Etc::SourceList="$root/apt/sources.list" -oDir::Etc::SourceParts=- -oDir::State::status=/dev/null -oDebug::NoLocking=1)
  apt-get "${state[@]}" update
  apt-get "${state[@]}" install -y --download-only --no-install-recommends \
    bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage busybox-static qemu-user
  kernel=$(apt-cache "${state[@]}" depends linux-image-cloud-amd64 | sed -n 's/.*Depends: //p')
  (cd "$root/apt/archives" && apt-get "${state[@]}" download "$kernel")
  for package in "$root"/apt/archives/*.deb; do dpkg -x "$package" "$root"; done
  rm -rf "$root/apt"
  touch "$root/installed"
}

install_nn_python
install_emulators
export ASSAY_DATA="${ASSAY_DATA:-$HOME/.cache/assay-data}"
if [[ -e ../shared/data/unpack ]]; then sh ../shared/data/unpack "$ASSAY_DATA"; fi
