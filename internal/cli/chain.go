package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
)

// addChainFlags has none for keys, which other users of a machine could read from the command line.
func (s *scannerFlags) addChainFlags(cmd *cobra.Command) {
	flags, chain := cmd.Flags(), &s.options.Chain
	flags.StringVar(&chain.Chain, "chain", "", "the `name` or ID of an address's chain (default that of --rpc, else ethereum)")
	flags.StringArrayVar(&chain.RPC, "rpc", nil, "read code and storage from the node at this `[chain=]URL`")
	flags.BoolVar(&s.options.Bytecode, "bytecode", false, "judge the code at an address without seeking its source")
	_ = cmd.RegisterFlagCompletionFunc("chain", cobra.FixedCompletions(assay.Chains(), cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	flags.StringVar(&chain.SourcifyURL, "sourcify-url", "", "the base `URL` of Sourcify")
	flags.StringVar(&chain.EtherscanURL, "etherscan-url", "", "the `URL` of Etherscan's API")
	flags.StringVar(&chain.BlockscoutURL, "blockscout-url", "", "the base `URL` of Blockscout's API")
	flags.Float64Var(&chain.Rate, "rate", 0, "the `calls` a second that each explorer allows (default its free plan's)")
	flags.DurationVar(&chain.Timeout, "timeout", 0, "the `time` allowed for each request (default 20s)")
	flags.BoolVar(&s.noCache, "no-cache", false, "neither read nor keep verified source and the model's scores on disk")
}

// readEnvironment fills in what no flag gave. It is not in the flags' defaults, which --help would print.
func (s *scannerFlags) readEnvironment() {
	chain := &s.options.Chain
	chain.EtherscanKey, chain.BlockscoutKey = os.Getenv("ETHERSCAN_API_KEY"), os.Getenv("BLOCKSCOUT_API_KEY")
	chain.SourcifyURL = cmp.Or(chain.SourcifyURL, os.Getenv("ASSAY_SOURCIFY_URL"))
	chain.EtherscanURL = cmp.Or(chain.EtherscanURL, os.Getenv("ASSAY_ETHERSCAN_URL"))
	chain.BlockscoutURL = cmp.Or(chain.BlockscoutURL, os.Getenv("ASSAY_BLOCKSCOUT_URL"))
	if chain.RPC == nil {
		chain.RPC = strings.Fields(os.Getenv("ASSAY_RPC_URL"))
	}
	if s.noCache {
		return
	}
	chain.CacheDir = os.Getenv("ASSAY_CACHE_DIR")
	if dir, err := os.UserCacheDir(); err == nil && chain.CacheDir == "" {
		chain.CacheDir = filepath.Join(dir, "assay")
	}
	s.options.CacheDir = chain.CacheDir
}

// isAddress lets a path win, as downloaded sources are often kept under their address, unless a flag speaks of a chain.
func (s *scanCommand) isAddress(arg string) bool {
	if !assay.IsAddress(arg) {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil || s.options.Chain.Chain != "" || s.options.Chain.RPC != nil
}
