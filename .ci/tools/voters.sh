# Installs Slither and Solhint, which vote on labels in the integration tests. Sourced by .ci/run.

install_voters() {
  local slither=slither-analyzer==0.11.5 solhint=solhint@6.2.4
  local prefix="$ASSAY_TOOLS/voters"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "$slither $solhint" ]]; then
    rm -rf "$prefix"
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$slither"
    npm install --silent --no-package-lock --prefix "$prefix" "$solhint"
    ln -s ../node_modules/.bin/solhint "$prefix/bin/solhint"
    echo "$slither $solhint" >"$prefix/installed"
  fi
  rm -f "$prefix/bin/solc" "$prefix/bin/solc-select" # these come with Slither, and would download compilers
  export ASSAY_VOTERS="$prefix"
}

# Slither wants a program called solc. npm has the compiler only as a library, which solc.sh has installed.
wrap_solc() {
  local library="$ASSAY_TOOLS/solc/node_modules/solc-$1" release compile=compile
  release=$(node -p 'require(process.argv[1]).version' "$library/package.json")
  [[ $1 == 0.4 ]] && compile=compileStandardWrapper
  mkdir -p "$ASSAY_VOTERS/solc"
  cat >"$ASSAY_VOTERS/solc/solc-$release" <<WRAPPER
#!/bin/sh
if [ "\$1" = --version ]; then echo "Version: $release"; exit; fi
exec node -e 'process.stdout.write(require("$library").$compile(require("fs").readFileSync(0, "utf8")))'
WRAPPER
  chmod +x "$ASSAY_VOTERS/solc/solc-$release"
}

install_voters
for series in 0.4 0.5 0.6 0.7 0.8; do wrap_solc "$series"; done
