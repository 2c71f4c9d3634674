package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openAuthority = &rules.Rule{
	ID: "open-authority", Title: "Anyone can take over a privileged role",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105, 118}, CWE: []int{284, 862},
	Why: "A check of the caller is worth only as much as the variable that it reads. If anyone can write that variable, " +
		"every function behind the check is open. The usual causes are a forgotten modifier, an initializer that can run twice, " +
		"and a constructor whose name no longer matches its contract.",
	Fix: "Let only the present holder of the role hand it on. Set the first holder in `constructor`, or in an initializer that can run once.",
	Bad: `contract Vault {
    address owner = msg.sender;
    function setOwner(address next) external { owner = next; }
    function sweep() external {
        require(msg.sender == owner);
        payable(owner).transfer(address(this).balance);
    }
}`,
	Good: `contract Vault {
    address owner = msg.sender;
    function setOwner(address next) external {
        require(msg.sender == owner);
        owner = next;
    }
    function sweep() external {
        require(msg.sender == owner);
        payable(owner).transfer(address(this).balance);
    }
}`,
	Check: func(p *rules.Pass) {
		var last *ir.Op
		for _, write := range p.Ops(ir.Write) {
			if last != nil && last.Entry() == write.Entry() && last.Place.Var == write.Place.Var || !seizes(p, write) || p.FirstCome(write) {
				continue
			}
			last = write
			variable := write.Place.Var
			message := fmt.Sprintf("Anyone can call %s and become %s", entryLabel(write), variable)
			if variable.Depth > 0 {
				message = fmt.Sprintf("Anyone can call %s and join %s", entryLabel(write), variable)
			}
			summary, notes := unlocked(p, p.Unlocks(write))
			if summary != "" {
				message += ", which opens " + summary
			}
			reportOpen(p, write, rules.Report{Message: message, Related: append(paymentDecidedBy(p, variable), notes...)})
		}
	},
}

// seizes reports whether a write lets a stranger take an authority for nothing.
func seizes(p *rules.Pass, write *ir.Op) bool {
	variable := write.Place.Var
	if variable.Space != ir.Persistent || (write.Value.Any|write.Place.Any)&(ir.FromCaller|ir.FromTxOrigin|ir.FromInput) == 0 ||
		!p.Consulted(variable) && (variable.Depth > 0 || write.Value.Bits != 160) || !p.Open(write) {
		return false
	}
	if variable.Depth > 1 { // callers approve whom they like, and own what they create under a new number
		if scope := write.Place.Keys()[0]; scope.Op == ir.Caller && (variable.Shape != ir.Flag || p.FixedRole(write.Place) == nil) ||
			scope.Data&ir.FromStorage != 0 && scope.Bits != 160 && p.Settled(scope).Op != ir.Const {
			return false
		}
	}
	if !installs(p, write) || len(p.Unlocks(write)) == 0 && !replacesOwner(p, write) || isMembership(p, write) {
		return false
	}
	// A seat that is bought, won or proved is meant to change hands, and so is one that is held only during a call.
	if stake := p.Stake(write.Entry()); stake.Gives() || stake.Proves || stake.Shows && variable.Shape == ir.Flag ||
		variable.Depth == 0 && p.Resting(write.Place) != nil {
		return false
	}
	// A list that only ever takes the caller's own name is a register of users.
	return variable.Depth == 0 || len(p.ConstructorWrites(variable)) > 0 ||
		slices.ContainsFunc(p.Writes(variable), func(other *ir.Op) bool {
			return !other.Value.IsZero() && !p.Open(other) && p.Access(other).Who != facts.Holder
		}) ||
		variable.Depth == 1 && variable.Shape == ir.Flag && write.Place.Any&ir.FromCaller == 0 && !p.Stake(write.Entry()).Marks
}

// isMembership recognises a role that nobody starts with, and that lets its holders keep only their own records or pay their way.
func isMembership(p *rules.Pass, write *ir.Op) bool {
	role := p.FixedRole(write.Place)
	if role == nil || slices.ContainsFunc(p.ConstructorWrites(write.Place.Var), func(grant *ir.Op) bool { return p.FixedRole(grant.Place) == role }) {
		return false
	}
	touchesOthers := func(op *ir.Op) bool {
		return facts.Gravity(op) > 0 && (op.Kind != ir.Write || !op.Place.HasKey(func(key *ir.Value) bool { return key.Op == ir.Caller }))
	}
	return !slices.ContainsFunc(p.Unlocks(write), func(reserved *ir.Op) bool {
		return !p.Stake(reserved.Entry()).Gives() && slices.ContainsFunc(reserved.Entry().Ops, touchesOthers)
	})
}

// replacesOwner recognises the owner where no check of them works. Other variables that start out as the deployer are mere settings.
func replacesOwner(p *rules.Pass, write *ir.Op) bool {
	return write.Value.Bits == 160 && p.IsOwnerRecord(write.Place.Var) && (write.Value.Op == ir.Caller || !p.Administered())
}
