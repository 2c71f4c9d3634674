package chain_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	fake "github.com/assay-scan/assay/internal/chain/chaintest"
)

// The slots as the standards print them, and two selectors.
const (
	implementationSlot = "360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc"
	beaconSlot         = "a3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50"
	adminSlot          = "b53127684a568b3173ae13b9f8a6016e243e63b6e8ee1178d6a717850b5d6103"
	proxiableSlot      = "c5f16f0fcc639fa48a6947836d9850f504798523bf8c9a3a87d5876cf622bcf7"
	zeppelinSlot       = "7050c9e0f4ca769c69bd3a8ef740bc37934f8e2c036e5a723fd8ee048ed3f8c3"
	ownerCall          = "8da5cb5b"
	implementationCall = "5c60da1b"
)

func TestFollow(t *testing.T) {
	type words = map[string]string
	type accounts = map[string]fake.Account
	word := func(digit string) string { return at(digit)[2:] }
	proxy := func(storage words) fake.Account { return fake.Account{Code: "5af4", Storage: storage} }
	clone := func(digit string) fake.Account {
		return fake.Account{Code: "363d3d373d3d3d363d73" + word(digit) + "5af43d82803e903d91602b57fd5bf3"}
	}
	for name, test := range map[string]struct {
		accounts accounts
		want     string // the contracts, then each proxy and gap; #1 is the address scanned
	}{
		"no code":                 {accounts{}, "no code at this address on chain 424242"},
		"a slot that is not used": {accounts{"1": {Code: "00", Storage: words{implementationSlot: word("2")}}}, "[#1] []"},
		"a clone":                 {accounts{"1": clone("2")}, "[#2] EIP-1167 to #2, false by : Nobody"},
		"a wallet":                {accounts{"1": {Code: "ef0100" + word("2")}}, "[#2] EIP-7702 to #2, true by #1"},
		"two delegations":         {accounts{"1": {Code: "ef0100" + word("3")}, "3": {Code: "ef0100" + word("2")}}, "only delegates in turn"},
		"an admin": {
			accounts{"1": proxy(words{implementationSlot: word("2"), adminSlot: word("9")})},
			"[#1 #2] EIP-1967 to #2, true by #9: Its admin, a wallet at #9,",
		},
		"an admin contract": {
			accounts{"1": proxy(words{implementationSlot: word("2"), adminSlot: word("3")}), "3": {Code: "00", Calls: words{ownerCall: word("2")}}},
			"true by #2: The owner of the admin contract #3, a contract at #2,",
		},
		"a beacon": {
			accounts{"1": proxy(words{beaconSlot: word("3")}), "3": {Code: "00", Calls: words{implementationCall: word("2"), ownerCall: word("9")}}},
			"[#1 #2] beacon to #2, true by #9: The beacon's owner",
		},
		"a mute beacon": {accounts{"1": proxy(words{beaconSlot: word("2")})}, "does not say where the code is"},
		"EIP-1822":      {accounts{"1": proxy(words{proxiableSlot: word("2")})}, "EIP-1822 to #2, true by : The code itself decides"},
		"a decoy beside the real slot": {
			accounts{"1": proxy(words{implementationSlot: word("2"), zeppelinSlot: word("3")}), "3": {Code: "00"}}, "[#1 #2 #3]",
		},
		"a clone of a proxy uses the clone's storage": {
			accounts{"1": {Code: clone("3").Code, Storage: words{implementationSlot: word("2")}}, "3": proxy(words{implementationSlot: word("4")})},
			"[#3 #2]",
		},
		"nothing behind it": {accounts{"1": proxy(words{implementationSlot: word("9")})}, "leads to #9, which has no code"},
		"a loop":            {accounts{"1": clone("3"), "3": clone("1")}, "lead back to each other"},
		"a long chain": {
			accounts{"1": clone("3"), "3": clone("4"), "4": clone("5"), "5": clone("6"), "6": clone("7"), "7": clone("2")}, "too long",
		},
	} {
		server := fake.New(t)
		all := accounts{"2": {Code: "5af4"}}
		maps.Copy(all, test.accounts)
		for digit, account := range all {
			server.Accounts[at(digit)] = account
		}
		client, target := connect(t, server.Options())
		state, err := client.State(t.Context(), target.Network)
		if err != nil {
			t.Fatal(err)
		}
		found, err := state.Follow(t.Context(), target.Address)
		got := fmt.Sprint(err)
		if err == nil {
			var contracts []string
			for _, contract := range found.Contracts {
				contracts = append(contracts, contract.Address.String())
			}
			got = fmt.Sprint(contracts)
			for _, p := range found.Proxies {
				got += fmt.Sprintf(" %s to %s, %v by %s: %s", p.Kind, p.Implementation, p.Replaceable, p.Controller, p.Message)
			}
			got += fmt.Sprint(" ", found.Gaps)
		}
		for _, digit := range "123456789" {
			got = strings.ReplaceAll(got, at(string(digit)), "#"+string(digit))
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}
