# Installs a local chain (anvil), solc and OpenZeppelin's proxies for the tests of scanning by address. Sourced by .ci/run.

install_chain() {
  local anvil=1.7.1 solc=0.8.30 openzeppelin=5.7.0
  local prefix="$ASSAY_TOOLS/chain-$anvil-$solc-$openzeppelin"
  if [[ ! -e "$prefix/installed" ]]; then
    mkdir -p "$prefix"
    npm install --silent --no-package-lock --prefix "$prefix" \
      "@foundry-rs/anvil@$anvil" "solc@$solc" "@openzeppelin/contracts@$openzeppelin"
    touch "$prefix/installed"
  fi
  export ASSAY_CHAIN_TOOLS="$prefix"
}

install_chain
