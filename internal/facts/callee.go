package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Exposed reports whether outsiders can make an operation happen. Code that leaves its checks to heirs is not exposed.
func (c *Contract) Exposed(op *ir.Op) bool {
	if op.Entry().Kind >= ir.Constructor {
		return false
	}
	access := c.Access(op)
	return access.Who <= Holder && (access.Check == nil || !access.Check.Unimplemented)
}

// servesUsers is Exposed, and also takes in checks that do not make the caller trusted: a list of customers,
// each with their own record, and a test of tx.origin, which any contract that its holder calls will pass.
func (c *Contract) servesUsers(op *ir.Op) bool {
	if c.Exposed(op) {
		return true
	}
	access := c.Access(op)
	if access.Who == Role {
		return slices.ContainsFunc(op.Entry().Final, func(cell ir.Cell) bool {
			return cell.Place.Var.Depth == 1 && cell.Place.HasKey(func(key *ir.Value) bool { return key.Op == ir.Caller })
		})
	}
	return slices.ContainsFunc(access.Authorities, func(a Authority) bool { return a.Via == ir.FromTxOrigin })
}

// OutsiderPicks reports whether an outsider can decide the account v, as an operation uses it:
// directly, or by having stored it earlier.
func (c *Contract) OutsiderPicks(v *ir.Value, at *ir.Op) bool {
	if v.Data&(ir.FromCaller|ir.FromInput) != 0 && v.Data&ir.FromHash == 0 && c.servesUsers(at) {
		return v.Data&ir.FromCaller != 0 || c.Access(at).Who != Undetermined
	}
	return c.EnrolledIn(v) != nil
}

// EnrolledIn returns the load behind the account v if outsiders can put accounts there, or nil.
func (c *Contract) EnrolledIn(v *ir.Value) *ir.Value {
	return c.FindData(v, ir.FromStorage, func(load *ir.Value) bool { return load.Op == ir.Load && c.Enrolment(load.Var) != nil })
}

// Enrolment returns a write by which an outsider stores an account of their choice in a variable, or nil.
func (c *Contract) Enrolment(variable *ir.Variable) *ir.Op {
	type key struct{ *ir.Variable }
	return Keep(c, key{variable}, func() *ir.Op {
		if variable.Shape != ir.Account && variable.Shape != ir.Word {
			return nil
		}
		chosen := ir.FromCaller
		if variable.Depth > 0 { // a single address that anyone can set is a fault of access control
			chosen |= ir.FromInput
		}
		for _, write := range c.Writes(variable) {
			if write.Value.Data&chosen != 0 && write.Value.Data&ir.FromHash == 0 && c.openToAll(write) {
				return write
			}
		}
		return nil
	})
}

func (c *Contract) openToAll(op *ir.Op) bool {
	return c.Exposed(op) && c.Access(op).Who != Undetermined && !c.Once(op)
}

// Handover says whose code gets to run during a call.
type Handover uint8

// The kinds of handover, from the safest.
const (
	NoHandover Handover = iota // the callee can change nothing, has too little gas, or is known code
	ToInsider                  // a contract that the deployer or an insider chose
	ToHook                     // such a token, which may in turn call an account that an outsider chose
	ToOutsider
)

// Handover returns who may call back while a call is under way.
func (c *Contract) Handover(op *ir.Op) Handover {
	call := op.Call
	switch {
	case call.Kind == ir.Create && runsCallersCode(call) && c.Exposed(op):
		return ToOutsider
	case call.Kind == ir.Plain && call.Target.Op == ir.Self && c.relaysToOutsider(op):
		return ToOutsider
	// Before static calls a declaration bound nobody, but only an outright attacker would break it.
	case call.Kind != ir.Plain || call.DeclaredReadOnly && call.Target.Op != ir.Caller || c.isStipend(call.Gas) || call.Target.Op == ir.Self || IsPrecompile(call.Target):
		return NoHandover
	case !call.HasSelector && call.Name != "": // on a type that was not found, which may as well be a library's
		return NoHandover
	case call.Target.Op == ir.Caller && !c.ContractsCanReach(op):
		return NoHandover
	case c.MadeHere(call.Target):
		return NoHandover
	case c.OutsiderPicks(call.Target, op) && !c.isListedToken(op) && !c.isApproved(op):
		if call.Target.Data&ir.FromCaller == 0 && call.Ether.IsZero() && c.Access(op).Who == Anyone && c.isSetUp(op) {
			return ToInsider
		}
		return ToOutsider
	}
	payment, pays := PaymentOf(op)
	switch {
	case !pays || payment.Token == nil || !call.ReturnsFlag && call.Success == nil && !payment.Notifies && call.Selector != Transfer ||
		call.Selector == mintTo || !c.OutsiderPicks(payment.To, op) && (payment.From == nil || !c.OutsiderPicks(payment.From, op)):
		return ToInsider
	case !c.ContractsCanReach(op):
		return NoHandover
	case payment.Notifies && c.OutsiderPicks(payment.To, op):
		return ToOutsider
	}
	return ToHook
}

// relaysToOutsider reports whether the contract calls a function of its own, which calls an outsider's account that it is given.
func (c *Contract) relaysToOutsider(op *ir.Op) bool {
	args, entry := op.Call.Args, c.Entry(op.Call.Selector)
	return op.Call.HasSelector && entry != nil && slices.ContainsFunc(entry.Ops, func(inner *ir.Op) bool {
		call := inner.Call
		return call != nil && call.Kind == ir.Plain && !call.DeclaredReadOnly && !c.isStipend(call.Gas) && call.Target.Op == ir.Param &&
			int(call.Target.Aux) < len(args) && c.OutsiderPicks(args[call.Target.Aux], op)
	})
}

// isListedToken reports whether a call moves or queries a token that the caller names, but only from those that insiders allow.
func (c *Contract) isListedToken(op *ir.Op) bool {
	call := op.Call
	isGetter := call.HasSelector && len(call.Args) == 0 && call.Ether.IsZero()
	if !IsTokenMove(call.Selector) && !isGetter || call.Target.Data&ir.FromCaller != 0 {
		return false
	}
	if load := c.EnrolledIn(call.Target); load != nil {
		enrolment := c.Enrolment(load.Var)
		return !c.Chooses(enrolment, enrolment.Value)
	}
	return !c.Chooses(op, call.Target)
}

// isApproved reports whether a call's target is an argument that must equal a setting, or be known to a registry that insiders chose.
func (c *Contract) isApproved(op *ir.Op) bool {
	target := op.Call.Target
	if target.Op != ir.Param {
		return false
	}
	isSetting := func(v *ir.Value) bool {
		return v != nil && v.Op == ir.Load && v.Var.Depth == 0 && c.Enrolment(v.Var) == nil
	}
	for guard := range Guards(op.Block) {
		switch test := guard.Cond; {
		case !guard.Holds:
		case test.Op == ir.Equal && isSetting(test.Other(target)):
			return true
		case test.Op == ir.Result && op.Call.HasSelector && op.Call.Ether.IsZero():
			if question := test.Source.Call; question.DeclaredReadOnly && isSetting(question.Target) && len(question.Args) == 1 && question.Args[0] == target {
				return true
			}
		}
	}
	return false
}

// isSetUp reports whether an operation belongs to an initializer, whose one caller is the deployer.
func (c *Contract) isSetUp(op *ir.Op) bool { return len(op.Entry().Final) > 2 && c.Once(op) }

func (c *Contract) isStipend(gas *ir.Value) bool {
	const leastForAWrite = 5000
	if gas == nil {
		return false
	}
	amount, known := c.Settled(gas).Uint64()
	return known && amount <= leastForAWrite
}

// IsPrecompile reports whether a call's target is built into the chain.
func IsPrecompile(target *ir.Value) bool { return target.IsTrue() && target.Bits <= 9 }

// runsCallersCode tells creating a contract from code that the caller supplies from passing it the caller's arguments.
func runsCallersCode(create *ir.Call) bool {
	return create.Data != nil && create.Data.Any&ir.FromInput != 0 && create.Data.Op != ir.Encode
}

// MadeHere reports whether an account is always a contract that this one created from code in sight.
func (c *Contract) MadeHere(account *ir.Value) bool {
	created := func(v *ir.Value) bool {
		return v != nil && v.Op == ir.Result && v.Source.Call.Kind == ir.Create && !runsCallersCode(v.Source.Call)
	}
	if account.Op != ir.Load {
		return created(account)
	}
	writes := c.Writes(account.Var)
	return (len(writes) > 0 || created(c.Deployed(account.X))) && !slices.ContainsFunc(writes, func(write *ir.Op) bool { return !created(write.Value) })
}

// ContractsCanReach reports whether an operation can run for a caller that has code.
func (c *Contract) ContractsCanReach(op *ir.Op) bool {
	type key struct{ *ir.Entry }
	return Keep(c, key{op.Entry()}, func() []bool { return c.Suppose(ir.FromCaller, c.asContract).Live(op.Entry()) })[op.Block.Index]
}

// asContract rewrites a value for a caller that has code.
func (c *Contract) asContract(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Equal && v.Other(c.Env(ir.Caller)) == c.Env(ir.TxOrigin):
		return c.False
	case v.Op == ir.Equal && v.X.Op == ir.Caller && v.Y.IsZero():
		return c.False
	case v.Op == ir.CodeSize && v.X.Op == ir.Caller:
		return c.Int(256)
	}
	return nil
}
