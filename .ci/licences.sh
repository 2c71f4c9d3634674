#!/usr/bin/env bash
# Writes the licences of Go and of the modules linked into assay, on any system, to the file $1.
set -euo pipefail
mkdir -p "$(dirname "$1")"

modules() {
  echo "Go $(go env GOROOT)"
  for system in linux darwin windows; do
    CGO_ENABLED=0 GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/assay
  done | sort -u
}

modules | while read -r module folder; do
  printf '\n======== %s\n\n' "$module"
  find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} + | grep '' ||
    { echo "$module has no licence file" >&2 && exit 1; }
done >"$1"
