version: 2
project_name: assay

before:
  hooks:
    - bash .ci/licences.sh bin/THIRD_PARTY_LICENSES.txt

builds:
  # The go command stamps the tag as the module's version, which "assay --version" prints.
  - main: ./cmd/assay
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "assay_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - examples
      - src: bin/THIRD_PARTY_LICENSES.txt
        strip_parent: true

checksum:
  name_template: checksums.txt
