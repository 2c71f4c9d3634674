// Command assay scans smart contracts for vulnerabilities, and for what a token's owner can do to its holders.
package main

import (
	"context"
	"os"

	"github.com/assay-scan/assay/internal/cli"
)

func main() {
	tuneCollector()
	cli.HandleInterrupts()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
