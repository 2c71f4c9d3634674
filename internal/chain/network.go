package chain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Network is a chain. One that is not listed has only its ID, and that as its name.
type Network struct {
	ID      uint64
	Name    string
	Aliases []string
	// RPC is a public endpoint that needs no key.
	RPC string
	// Explorers are the hosts whose links mean this chain.
	Explorers []string
}

type names = []string

// Networks lists the chains that are known by name. The first is the default.
var Networks = []Network{
	{1, "ethereum", names{"eth", "mainnet"}, "https://ethereum-rpc.publicnode.com", names{"etherscan.io", "eth.blockscout.com"}},
	{56, "bsc", names{"bnb", "binance"}, "https://bsc-dataseed.bnbchain.org", names{"bscscan.com"}},
	{8453, "base", nil, "https://mainnet.base.org", names{"basescan.org", "base.blockscout.com"}},
	{42161, "arbitrum", names{"arb", "arb1", "arbitrum-one"}, "https://arb1.arbitrum.io/rpc", names{"arbiscan.io", "arbitrum.blockscout.com"}},
	{10, "optimism", names{"op", "oeth"}, "https://mainnet.optimism.io", names{"optimistic.etherscan.io", "optimism.blockscout.com", "explorer.optimism.io"}},
	{137, "polygon", names{"matic", "pol"}, "https://polygon.drpc.org", names{"polygonscan.com", "polygon.blockscout.com"}},
	{43114, "avalanche", names{"avax"}, "https://api.avax.network/ext/bc/C/rpc", names{"snowtrace.io", "snowscan.xyz"}},
	{100, "gnosis", names{"gno", "xdai"}, "https://rpc.gnosischain.com", names{"gnosisscan.io", "gnosis.blockscout.com"}},
	{250, "fantom", names{"ftm"}, "https://rpcapi.fantom.network", names{"ftmscan.com"}},
	{146, "sonic", nil, "https://rpc.soniclabs.com", names{"sonicscan.org"}},
	{59144, "linea", nil, "https://rpc.linea.build", names{"lineascan.build"}},
	{534352, "scroll", nil, "https://rpc.scroll.io", names{"scrollscan.com"}},
	{42220, "celo", nil, "https://forno.celo.org", names{"celoscan.io", "celo.blockscout.com"}},
	{81457, "blast", nil, "https://rpc.blast.io", names{"blastscan.io"}},
	{5000, "mantle", nil, "https://rpc.mantle.xyz", names{"mantlescan.xyz"}},
	{130, "unichain", nil, "https://mainnet.unichain.org", names{"uniscan.xyz"}},
	{11155111, "sepolia", nil, "https://ethereum-sepolia-rpc.publicnode.com", names{"sepolia.etherscan.io", "eth-sepolia.blockscout.com"}},
	{84532, "base-sepolia", nil, "https://sepolia.base.org", names{"sepolia.basescan.org"}},
	{97, "bsc-testnet", nil, "https://data-seed-prebsc-1-s1.bnbchain.org:8545", names{"testnet.bscscan.com"}},
	{localID, "local", names{"anvil", "hardhat"}, "", nil},
}

// localID is that of the development chains, of which no public service knows anything.
const localID = 31337

// ParseNetwork finds a chain by its name or its ID.
func ParseNetwork(text string) (Network, error) {
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(text)))
	if network, ok := networkNamed(name); ok {
		return network, nil
	}
	digits, base := name, 10
	if hasHexPrefix(name) {
		digits, base = name[2:], 16
	}
	if id, err := strconv.ParseUint(digits, base, 64); err == nil && id > 0 {
		return networkOf(id), nil
	}
	known := make([]string, len(Networks))
	for index, network := range Networks {
		known[index] = network.Name
	}
	return Network{}, fmt.Errorf("unknown chain %q: give its ID, or one of %s", text, strings.Join(known, ", "))
}

func findNetwork(matches func(Network) bool) (Network, bool) {
	if index := slices.IndexFunc(Networks, matches); index >= 0 {
		return Networks[index], true
	}
	return Network{}, false
}

func networkNamed(name string) (Network, bool) {
	return findNetwork(func(n Network) bool { return n.Name == name || slices.Contains(n.Aliases, name) })
}

func networkOf(id uint64) Network {
	if network, ok := findNetwork(func(n Network) bool { return n.ID == id }); ok {
		return network
	}
	return Network{ID: id, Name: strconv.FormatUint(id, 10)}
}

// label names the chain in a sentence.
func (n Network) label() string {
	if n.Name == strconv.FormatUint(n.ID, 10) {
		return "chain " + n.Name
	}
	return n.Name
}
