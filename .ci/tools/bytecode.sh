# Installs the compilers that the tests of bytecode need beside those of solc.sh. Sourced by .ci/run.

install_compilers() {
  local vyper=0.4.3 solc=0.8.17 # its checked arithmetic is the kind that most deployed tokens have
  local prefix="$ASSAY_TOOLS/compilers-$vyper-$solc"
  if [[ ! -e "$prefix/installed" ]]; then
    mkdir -p "$prefix"
    npm install --silent --no-package-lock --prefix "$prefix" "solc@$solc"
    python3 -m venv "$prefix/vyper"
    "$prefix/vyper/bin/pip" install -q "vyper==$vyper"
    touch "$prefix/installed"
  fi
  export ASSAY_COMPILERS="$prefix"
}

install_compilers
