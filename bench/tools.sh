# Installs the projects that are scanned, and the peers that the tests do not use. Sourced by run.sh.

install_peers() {
  local packages=(@foundry-rs/forge@1.7.1 @aave/core-v3@1.19.3 @uniswap/v4-core@1.0.2) semgrep=semgrep==1.185.0
  local prefix="$ASSAY_TOOLS/peers"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "${packages[*]} $semgrep" ]]; then
    rm -rf "$prefix"
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$semgrep"
    npm install --silent --no-package-lock --ignore-scripts --prefix "$prefix" "${packages[@]}"
    echo "${packages[*]} $semgrep" >"$prefix/installed"
  fi
  export ASSAY_PEERS="$prefix"
}

install_peers
