#!/usr/bin/env bash
# Installs the peers if need be, and runs the benchmark. Pass -help for its parts and flags.
set -euo pipefail
cd "$(dirname "$0")/.."
export ASSAY_TOOLS="${ASSAY_TOOLS:-$HOME/.cache/assay-tools}"
for script in .ci/tools/{solc,voters}.sh bench/tools.sh; do
  # shellcheck source=/dev/null
  source "$script"
done
exec go run ./bench "$@"
