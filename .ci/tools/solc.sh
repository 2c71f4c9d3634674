# Installs the last solc of each series, and code written for it, for the comparison with solc. Sourced by .ci/run.

install_solc() {
  local packages=(
    solc-0.8@npm:solc@0.8.39 openzeppelin-5@npm:@openzeppelin/contracts@5.7.0
    solc-0.7@npm:solc@0.7.6 solc-0.6@npm:solc@0.6.12 openzeppelin-3@npm:@openzeppelin/contracts@3.4.2
    solc-0.5@npm:solc@0.5.17 openzeppelin-2@npm:@openzeppelin/contracts@2.5.1
    solc-0.4@npm:solc@0.4.26 openzeppelin-1@npm:openzeppelin-solidity@1.12.0
  )
  local prefix="$ASSAY_TOOLS/solc"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "${packages[*]}" ]]; then
    rm -rf "$prefix"
    mkdir -p "$prefix"
    npm install --silent --no-package-lock --prefix "$prefix" "${packages[@]}"
    echo "${packages[*]}" >"$prefix/installed"
  fi
  export ASSAY_SOLC_TOOLS="$prefix"
}

install_solc
export ASSAY_DATA="${ASSAY_DATA:-$HOME/.cache/assay-data}"
if [[ -e ../shared/data/unpack ]]; then sh ../shared/data/unpack "$ASSAY_DATA"; fi
