# Installs the compilers whose output the tests of scanning bytecode read. Sourced by .ci/run.

install_compilers() {
  local vyper=0.4.3 versions=(0.4.26 0.5.17 0.6.12 0.7.6 0.8.17 0.8.30) packages=() version
  local prefix="$ASSAY_TOOLS/compilers-$vyper-${versions[-1]}"
  if [[ ! -e "$prefix/installed" ]]; then
    for version in "${versions[@]}"; do
      packages+=("solc-$version@npm:solc@$version")
    done
    mkdir -p "$prefix"
    npm install --silent --no-package-lock --prefix "$prefix" "${packages[@]}"
    python3 -m venv "$prefix/vyper"
    "$prefix/vyper/bin/pip" install -q "vyper==$vyper"
    touch "$prefix/installed"
  fi
  export ASSAY_COMPILERS="$prefix"
}

install_compilers
