module github.com/assay-scan/assay

go 1.26.0

require (
	github.com/holiman/uint256 v1.3.2
	golang.org/x/crypto v0.62.0
)

require golang.org/x/sys v0.51.0 // indirect
