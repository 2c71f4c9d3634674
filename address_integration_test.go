//go:build integration

package assay

import (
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
	if result := c.scan(c.deployer, false); result.Status != Failed || !strings.Contains(result.Diagnostics[0].Message, "no code") {
		t.Errorf("a wallet: got %+v", result)
	}
}
