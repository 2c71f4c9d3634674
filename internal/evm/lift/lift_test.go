package lift

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/evm/evmtest"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
)

func eachBuild(t *testing.T, test func(t *testing.T, build evmtest.Build, c *ir.Contract)) {
	for _, build := range evmtest.Builds(t) {
		t.Run(build.Name, func(t *testing.T) {
			code, _ := evm.Runtime(build.Creation)
			c := Contract("Sample", code)
			if len(c.Gaps) > 0 {
				t.Errorf("gaps: %v", c.Gaps)
			}
			test(t, build, c)
		})
	}
}

// effects spells out all that an entry point checks, writes and calls. A number that happens to be
// an address in the code keeps two paths apart, and what follows it is then there twice.
func effects(entry *ir.Entry) string {
	var lines []string
	for _, op := range entry.Ops {
		switch op.Kind {
		case ir.Fail, ir.Write, ir.Destruct:
			lines = append(lines, op.String())
		case ir.Invoke:
			lines = append(lines, fmt.Sprintf("%v gas %v heeded %t", op, op.Call.Gas, op.Call.Success == nil))
		}
	}
	return strings.NewReplacer("(owner == caller)", "isOwner", "(caller == owner)", "isOwner").Replace(strings.Join(slices.Compact(lines), "; "))
}

func TestEachCompilersCodeHasTheEffectsOfTheSource(t *testing.T) {
	const guard = "fail if !isOwner; "
	everywhere := map[string]string{
		"approve(address,uint256)": "allowance[caller][arg 0] = arg 1",
		"kill()":                   "destruct caller",
		"balanceOf(address)":       "",
	}
	inSolidity := map[string]string{
		"setPaused(bool)":       guard + "slot 3 (byte 20) = arg 0",
		"setFee(uint8)":         guard + "slot 3 (byte 21) = arg 0",
		"setBots(address[])":    guard + "slot 4[narrow(get(arg 0, varying(0)))] = 1",
		"lock(uint64,uint256)":  "slot 5+0[caller] = arg 0; slot 5+0[caller] = 1; slot 5+1[caller] = arg 1",
		"join()":                "slot 6.length = (slot 6.length + 1); slot 6[slot 6.length] = caller",
		"name()":                "",
		"pay(uint256)":          guard + "call caller.[] ether arg 0 gas 2300 heeded true",
		"payQuietly(uint256)":   guard + "call caller.[] ether arg 0 gas 2300 heeded false",
		"push(address,uint256)": guard + "call arg 0.transfer[caller arg 1] ether 0 gas  heeded false; fail if !success",
		"sweep(address)": guard + "staticcall slot 8.balanceOf[this] ether 0 gas  heeded true; " +
			"call slot 8.transfer[arg 0 balanceOf(slot 8, this)] ether 0 gas  heeded true",
	}
	eachBuild(t, func(t *testing.T, build evmtest.Build, c *ir.Contract) {
		for i, functions := range []map[string]string{everywhere, inSolidity} {
			for signature, want := range functions {
				if strings.HasPrefix(build.Name, "solc-0.4") { // it makes no static calls
					want = strings.ReplaceAll(want, "staticcall", "call")
					want = strings.ReplaceAll(want, "false; fail if !success", "true") // and checks its own calls as require does
				}
				if i > 0 && build.IsVyper() {
					break
				}
				if got := effects(c.Entry(keccak.Selector(signature))); got != want {
					t.Errorf("%s:\n got %s\nwant %s", signature, got, want)
				}
			}
		}
	})
}

func TestPathsMergeIntoOneFinalState(t *testing.T) {
	eachBuild(t, func(t *testing.T, _ evmtest.Build, c *ir.Contract) {
		transfer := c.Entry(keccak.Selector("transfer(address,uint256)"))
		balances := c.Entry(keccak.Selector("balanceOf(address)")).Results[0].Var
		if len(transfer.Final) != 3 || slices.ContainsFunc(transfer.Final, func(cell ir.Cell) bool { return cell.Place.Var != balances }) {
			t.Fatalf("transfer leaves %v, want three balances", transfer.Final)
		}
		credit := transfer.Final[1]
		fee := c.Find(credit.Value, ir.FromAnything, func(v *ir.Value) bool { return v.Op == ir.Select })
		if credit.Place.Y != transfer.Params[0].Value || fee == nil || !fee.Y.IsZero() || fee.X.Any&ir.FromCaller == 0 {
			t.Errorf("the recipient gets %v, want a fee from which the owner is exempt", credit)
		}
		if !slices.Equal(transfer.Results, []*ir.Value{c.True}) {
			t.Errorf("transfer returns %v", transfer.Results)
		}
	})
}

func TestDeclarationsAreRecovered(t *testing.T) {
	eachBuild(t, func(t *testing.T, build evmtest.Build, c *ir.Contract) {
		for signature, want := range map[string][]ir.Shape{
			"transferFrom(address,address,uint256)": {ir.Account, ir.Account, ir.Number},
			"setPaused(bool)":                       {ir.Flag},
			"setBots(address[])":                    {ir.Sequence},
		} {
			entry := c.Entry(keccak.Selector(signature))
			if !slices.EqualFunc(entry.Params, want, func(p ir.Parameter, shape ir.Shape) bool { return p.Shape == shape }) || entry.Payable || entry.ReadOnly {
				t.Errorf("%s takes %v; payable %t, read-only %t", signature, entry.Params, entry.Payable, entry.ReadOnly)
			}
		}
		owner := c.Entry(keccak.Selector("owner()"))
		if !owner.ReadOnly || !owner.Getter || owner.Results[0].Var.Shape != ir.Account {
			t.Errorf("owner() is %+v", owner)
		}
		if paused := c.Entry(keccak.Selector("setPaused(bool)")).Final[0].Place.Var; paused.Shape != ir.Flag || paused.Bits != 1 {
			t.Errorf("paused is %+v", *paused)
		}
		if build.IsVyper() {
			return
		}
		if fee := c.Entry(keccak.Selector("setFee(uint8)")).Final[0].Place.Var; fee.Shape != ir.Number || fee.Bits != 8 {
			t.Errorf("fee is %+v", *fee)
		}
		if last := c.Entries[len(c.Entries)-1]; last.Kind == ir.Function || !last.Payable || !c.Entry(keccak.Selector("join()")).Payable {
			t.Error("join() and the receiver of ether are not both payable")
		}
	})
}

func TestSharedCodeHasOneSpot(t *testing.T) {
	eachBuild(t, func(t *testing.T, _ evmtest.Build, c *ir.Contract) {
		lastWrite := func(signature string) (last *ir.Op) {
			for _, op := range c.Entry(keccak.Selector(signature)).Ops {
				if op.Kind == ir.Write {
					last = op
				}
			}
			return last
		}
		a, b := lastWrite("transfer(address,uint256)").Site, lastWrite("transferFrom(address,address,uint256)").Site
		if a.Spot() != b.Spot() || a.Frame.Function != "transfer(address,uint256)" || b.Frame.Selector != 0x23b872dd {
			t.Errorf("the write is at %v in %+v and at %v in %+v", a.Span, a.Frame, b.Span, b.Frame)
		}
	})
}
