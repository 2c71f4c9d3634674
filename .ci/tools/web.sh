# Installs Chromium and the checkers of the page, the API's description and the repository's hooks,
# and runs those that need no Go test. Sourced by .ci/run.

install_web() {
  local node=(eslint@10.17.0 @eslint/js@10.0.1 typescript@7.1.2) python=(pre-commit==4.7.0 openapi-spec-validator==0.7.2) actionlint=1.7.12
  local prefix="$ASSAY_TOOLS/web" wanted="${node[*]} ${python[*]} $actionlint"
  if [[ "$(cat "$prefix/installed" 2>/dev/null)" != "$wanted" ]]; then
    rm -rf "$prefix"
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q "${python[@]}"
    npm install --silent --no-package-lock --prefix "$prefix" "${node[@]}"
    GOBIN="$prefix/bin" go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint"
    echo "$wanted" >"$prefix/installed"
  fi
  export ASSAY_WEB_TOOLS="$prefix"
  if ! command -v "${ASSAY_CHROMIUM:-chromium}" >/dev/null; then
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
  fi
}

check_web() {
  local page=internal/server/page bin="$ASSAY_WEB_TOOLS/node_modules/.bin"
  NODE_PATH="$ASSAY_WEB_TOOLS/node_modules" "$bin/eslint" --max-warnings 0 --config .ci/eslint.config.cjs "$page"
  "$bin/tsc" --noEmit --allowJs --checkJs --strict --moduleDetection force --target es2022 --lib es2022,dom,dom.iterable "$page"/*.js
  "$ASSAY_WEB_TOOLS/bin/actionlint" .github/workflows/*.yml
  "$ASSAY_WEB_TOOLS/bin/pre-commit" validate-manifest .pre-commit-hooks.yaml
}

install_web
check_web
