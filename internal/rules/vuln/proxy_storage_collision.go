package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var proxyStorageCollision = &rules.Rule{
	ID: "proxy-storage-collision", Title: "A proxy keeps its own state where its implementation does",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.High, SWC: []int{124}, CWE: []int{1106},
	Why: "The implementation runs on the proxy's storage, and lays its variables out from slot zero. An ordinary variable of the proxy " +
		"shares its slot with one of them, so an innocent write replaces the proxy's code or its admin. It is low where the " +
		"implementation is not in sight.",
	Fix: "Keep the proxy's state in the slots of ERC-1967, or have both contracts inherit one layout.",
	Bad: `contract Logic {
    uint count;
    function set(uint next) external { count = next; }
}
contract Proxy {
    Logic logic = new Logic();
    fallback() external {
        (bool ok, ) = address(logic).delegatecall(msg.data);
        require(ok);
    }
}`,
	Good: `contract Logic {
    uint count;
    function set(uint next) external { count = next; }
}
contract Proxy {
    Logic immutable logic = new Logic();
    fallback() external {
        (bool ok, ) = address(logic).delegatecall(msg.data);
        require(ok);
    }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		forward := p.Forwarding()
		if p.Declared == nil || forward == nil || forward.Call.Target.Op != ir.Load {
			return
		}
		pointer := forward.Call.Target.Var
		layout := p.Declared.StorageLayout()
		i := slices.IndexFunc(layout, func(placed sema.Placed) bool { return pointer.Site.Frame != nil && placed.Span == pointer.Site.Span })
		if i < 0 {
			return
		}
		runs := rules.Note{At: forward.Site, Message: "the implementation runs on this storage here"}
		code := implementationOf(p, layout[i].Variable, pointer)
		if code == nil {
			// A variable that comes from a base is mostly part of a layout that the implementation inherits too.
			if layout[i].Contract.Name.Text == forward.Site.Outermost().Frame.Contract && !readsInAssembly(forward, pointer) {
				p.Report(rules.Report{
					At: pointer.Site, Severity: finding.Low, Related: []rules.Note{runs},
					Message: fmt.Sprintf("%s lies in slot %s, which the implementation overwrites unless it reserves that slot too", pointer, pointer.Slot.Dec()),
				})
			}
			return
		}
		for _, theirs := range code.StorageLayout() {
			if theirs.Slot == pointer.Slot && theirs.Offset == int(pointer.Offset) && theirs.Name.Text != pointer.Name {
				p.Report(rules.Report{
					At: pointer.Site,
					Message: fmt.Sprintf("%s shares slot %s with %s of %s, so writing that replaces the proxy's code",
						pointer, pointer.Slot.Dec(), theirs.Name.Text, code.Name.Text),
					Related: []rules.Note{{At: declarationSite(theirs.Unit, theirs.Contract, "", theirs.Span), Message: "this is the same slot"}, runs},
				})
			}
		}
	},
}

// implementationOf returns the contract that a proxy's pointer is declared or created as, or nil.
func implementationOf(p *rules.Pass, declared *sema.Variable, pointer *ir.Variable) *sema.Contract {
	if t := declared.Type; t.Kind == sema.ContractType && t.Contract.Kind != syntax.Interface {
		return t.Contract
	}
	for _, write := range p.ConstructorWrites(pointer) {
		for _, contract := range p.Declared.Unit.Contracts {
			if write.Value.Op == ir.Result && write.Value.Source.Call.Kind == ir.Create && write.Value.Source.Call.Name == contract.Name.Text {
				return contract
			}
		}
	}
	return nil
}

// readsInAssembly reports whether the proxy names the slot by its number, and so has chosen it knowingly.
func readsInAssembly(forward *ir.Op, pointer *ir.Variable) bool {
	return slices.ContainsFunc(forward.Entry().Ops, func(op *ir.Op) bool { return op.Kind == ir.Read && op.Assembly && op.Place.Var == pointer })
}
