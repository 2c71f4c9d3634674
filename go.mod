module github.com/assay-scan/assay

go 1.26
