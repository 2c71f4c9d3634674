//go:build integration

package assay

import (
	"fmt"
	"strings"
	"testing"
)

func TestProxiesOnALocalChain(t *testing.T) {
	c := startChain(t)
	logic := c.deploy("Logic")
	const cloneMaker, wallet = "3d602d80600a3d3981f3", "0x1111111111111111111111111111111111111111"
	clone := c.send(nil, cloneMaker+"363d3d373d3d3d363d73"+logic[2:]+"5af43d82803e903d91602b57fd5bf3")
	c.rpc(nil, "anvil_setCode", wallet, "0xef0100"+logic[2:])
	for _, address := range []string{clone, wallet} {
		c.call(address, "initialize(address)", c.deployer)
	}
	for _, test := range []struct{ kind, address, controller string }{
		{"EIP-1967", c.deploy("Transparent", logic), c.deployer},
		{"beacon", c.deploy("Beaconed", logic), c.deployer},
		{"EIP-1822", c.deploy("Proxiable", logic), c.deployer},
		{"custom", c.deploy("Decoy", logic, c.deploy("Plain")), c.deployer},
		{"custom", c.deploy("Fixed", logic), ""},
		{"EIP-1167", clone, ""},
		{"EIP-7702", wallet, wallet},
	} {
		result := c.scan(test.address, false)
		if result.Status != OK || len(result.Deployment.Proxies) != 1 {
			t.Errorf("%s: got %+v, %+v", test.kind, result, result.Deployment)
			continue
		}
		proxy, code := result.Deployment.Proxies[0], result.Deployment.Code
		if proxy.Kind != test.kind || !strings.EqualFold(proxy.Implementation, logic) || !strings.EqualFold(proxy.Controller, test.controller) ||
			proxy.Replaceable != (test.controller != "") || code[len(code)-1].Contract != "Logic" {
			t.Errorf("%s: got %+v", test.kind, result.Deployment)
		}
	}
	if result := c.scan(c.deploy("Router"), false); result.Status != Partial || !strings.Contains(fmt.Sprint(result.Diagnostics), "can pass calls") {
		t.Errorf("a proxy with code for each selector: got %+v", result)
	}
	if result := c.scan(c.deployer, false); result.Status != Failed || !strings.Contains(result.Diagnostics[0].Message, "no code") {
		t.Errorf("a wallet: got %+v", result)
	}
}

// verdict sums up a token's card as "category severity" pairs and terms, in the card's order.
func verdict(t *testing.T, result Result) string {
	t.Helper()
	if result.Status == Failed || len(result.Tokens) != 1 {
		t.Fatalf("want one token, got %+v", result)
	}
	var parts []string
	for _, power := range result.Tokens[0].Powers {
		parts = append(parts, power.Category+" "+power.Severity.String())
	}
	for _, term := range result.Tokens[0].Terms {
		parts = append(parts, term.Name+" "+strings.ToLower(term.Value))
	}
	return "; " + strings.Join(parts, "; ") + ";"
}

func TestPresentPowersOnALocalChain(t *testing.T) {
	c := startChain(t)
	after := func(address string, calls ...[]string) string {
		for _, call := range calls {
			c.call(address, call[0], call[1:]...)
		}
		return address
	}
	tax := func(percent int) []string { return []string{"setTax(uint8)", fmt.Sprintf("%x", percent)} }
	renounce := []string{"renounceOwnership()"}
	for _, test := range []struct{ name, address, want string }{
		{"owned", after(c.deploy("Taxed"), tax(7)), "fee high, mint medium, disable_trading medium, sell tax 7%, trading open, owner " + c.deployer},
		{"renounced", after(c.deploy("Taxed"), renounce), "fee info, mint info, disable_trading info, sell tax 2%, owner renounced"},
		{"frozen at 99%", after(c.deploy("Taxed"), tax(99), renounce), "fee high, mint info, sell tax 99%"},
		{"closed for good", after(c.deploy("Taxed"), []string{"setOpen(bool)", "0"}, renounce), "disable_trading high, fee info, trading closed"},
		{"with a hidden owner", after(c.deploy("Reclaimable"), renounce), "fee high, mint medium, reclaimable_ownership medium, owner renounced"},
		{"behind a proxy", after(c.deploy("Transparent", c.deploy("Logic")), tax(9)), "fee high, sell tax 9%, owner " + c.deployer},
	} {
		for _, bytecode := range []bool{false, true} {
			got := verdict(t, c.scan(test.address, bytecode))
			for want := range strings.SplitSeq(test.want, ", ") {
				if !strings.Contains(got, "; "+want+";") {
					t.Errorf("%s, from bytecode %v: want %q in %s", test.name, bytecode, want, got)
				}
			}
		}
	}
	// Its sources hold Taxed too.
	plain := c.deploy("Plain")
	for _, bytecode := range []bool{false, true} {
		if result := c.scan(plain, bytecode); result.Status != OK || len(result.Findings) > 0 || len(result.Tokens) != 1 {
			t.Errorf("a plain token, from bytecode %v: got %+v", bytecode, result)
		}
	}
}
