- id: assay
  name: assay
  description: Scan Solidity for vulnerabilities, and for what a token's owner can do to its holders.
  entry: assay scan
  language: golang
  files: '(\.sol|(^|/)assay\.toml)$'
  pass_filenames: false
