#!/usr/bin/env bash
# The step of action.yml. Inputs arrive as variables, so that none is ever run as code.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/assay.XXXXXX")
CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$work/" ./cmd/assay

read -r -d '' -a scan <<<"scan $INPUT_ARGS ${INPUT_FAIL_ON:+--fail-on $INPUT_FAIL_ON}" || true # it ends at the end of input
paths=()
while IFS=$' \t\r' read -r path; do
  [[ -z "$path" ]] || paths+=("$path")
done <<<"$INPUT_PATHS"
report() { "$work/assay" "${scan[@]}" "$@" -- "${paths[@]:-.}"; }

# The runner takes a line that starts with "::" for a command, and a file's name could make one.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
report --format text --color always 2>&1 || status=$?
echo "::$resume::"

# These end as the first did, which has said why.
report --format sarif --output "$work/assay.sarif" 2>/dev/null || true
report --format markdown --output "$work/summary.md" 2>/dev/null || true
if [[ -f "$work/assay.sarif" ]]; then
  echo "sarif=$work/assay.sarif" >>"$GITHUB_OUTPUT"
fi
if [[ -f "$work/summary.md" ]]; then
  head -c 1000000 "$work/summary.md" >>"$GITHUB_STEP_SUMMARY" # GitHub drops a summary of over 1 MiB
fi
exit "$status"
