#!/usr/bin/env bash
# Installs the peers if need be, and runs the benchmark. Pass -help for its flags.
set -euo pipefail
cd "$(dirname "$0")/../.."
export ASSAY_TOOLS="${ASSAY_TOOLS:-$HOME/.cache/assay-tools}"
# shellcheck source=.ci/tools/nn.sh
source .ci/tools/nn.sh
go run ./bench/nn "$@"
