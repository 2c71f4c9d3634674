#!/usr/bin/env bash
# Rebuilds the built-in model from folders of contracts: rebuild.sh [--heads] FOLDER...
# With --heads the encoder is kept, which is enough after a change to the rules. Run it again to resume.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
go build -C "$root" -o bin/assay ./cmd/assay

encoder=()
if [[ "${1:-}" == --heads ]]; then
  shift
else
  encoder=(--encoder "$root/bin/encoder")
  [[ -e "$root/bin/encoder" ]] || "$root/bin/assay" train encoder "$@" --output "$root/bin/encoder"
fi
"$root/bin/assay" train default "$@" "${encoder[@]}" --output "$root/internal/model/builtin" --replace
rm -rf "$root/bin/encoder"
