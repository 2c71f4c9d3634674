# Installs solidity-code-metrics, which source metrics are compared with, and checks the script that runs it. Sourced by .ci/run.

install_metrics() {
  local packages=(solidity-code-metrics@0.0.27 eslint@10.17.0 @eslint/js@10.0.1 typescript@7.1.2 @types/node@22)
  local prefix="$ASSAY_TOOLS/metrics"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "${packages[*]}" ]]; then
    rm -rf "$prefix"
    mkdir -p "$prefix"
    npm install --silent --no-package-lock --prefix "$prefix" "${packages[@]}"
    echo "${packages[*]}" >"$prefix/installed"
  fi
  export ASSAY_METRICS_TOOLS="$prefix"
}

check_metrics() {
  local script=internal/dataset/features/testdata/peer.cjs modules="$ASSAY_METRICS_TOOLS/node_modules"
  NODE_PATH="$modules" "$modules/.bin/eslint" --max-warnings 0 --config .ci/eslint.config.cjs "$script"
  "$modules/.bin/tsc" --noEmit --allowJs --checkJs --strict --target es2022 --module nodenext --typeRoots "$modules/@types" --types node "$script"
}

install_metrics
check_metrics
