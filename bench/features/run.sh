#!/usr/bin/env bash
# Installs solidity-code-metrics if need be, and runs the benchmark. Pass -help for its flags.
set -euo pipefail
cd "$(dirname "$0")/../.."
export ASSAY_TOOLS="${ASSAY_TOOLS:-$HOME/.cache/assay-tools}"
# shellcheck source=.ci/tools/metrics.sh
source .ci/tools/metrics.sh
go run ./bench/features "$@"
