package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Stake is what an entry point asks of its caller, other than being somebody in particular.
// A function that is open to all is rightly so if callers get only what they pay for or are owed.
type Stake struct {
	// Pays says that the ether sent matters, or that tokens are taken from the caller.
	Pays bool
	// Spends says that a record of the caller's is reduced or cleared.
	Spends bool
	// Marks says that a record of the caller's is changed in any way.
	Marks bool
	// Shows says that success depends on an amount that is recorded for the caller, here or elsewhere.
	Shows bool
	// Proves says that success depends on a signature or on the preimage of a hash.
	Proves bool
}

// Gives reports whether the caller parts with something.
func (s Stake) Gives() bool { return s.Pays || s.Spends }

// Stake returns what an entry point asks of its caller.
func (c *Contract) Stake(entry *ir.Entry) Stake {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() (stake Stake) {
		walker := c.Walker()
		defer walker.Done()
		var vouched []*ir.Value // the arguments that the caller must be, or act for
		isOwn := func(key *ir.Value) bool { return isActor(key) || slices.Contains(vouched, key) }
		for _, op := range entry.Ops {
			switch op.Kind {
			case ir.Write:
				own := op.Place.HasKey(isOwn)
				stake.Marks = stake.Marks || own
				stake.Spends = stake.Spends || own && (op.Value.IsZero() || Decrease(op) != nil)
				stake.Pays = stake.Pays || op.Value.Any&ir.FromCallValue != 0
			case ir.Invoke:
				stake.Pays = stake.Pays || takesFromCaller(op.Call) || op.Call.Ether.Data&ir.FromCallValue != 0
			case ir.Fail, ir.Branch:
				stake.Pays = stake.Pays || op.Value.Any&ir.FromCallValue != 0
				walker.All(op.Value, func(v *ir.Value) bool {
					if v.Op == ir.Equal && v.X.Op == ir.Param && v.Y.Op == ir.Caller {
						vouched = append(vouched, v.X)
					} else if v.Op == ir.Equal && v.Y.Op == ir.Param && v.X.Op == ir.Caller {
						vouched = append(vouched, v.Y)
					}
					stake.Shows = stake.Shows || IsCallersAmount(v)
					stake.Proves = stake.Proves || isPreimageTest(v)
					return v.Any&(identities|ir.FromHash) != 0
				})
			}
		}
		return stake
	})
}

func isActor(v *ir.Value) bool { return v.Data&identities != 0 }

// IsCallersAmount reports whether v is a number that this contract or another keeps for the caller.
func IsCallersAmount(v *ir.Value) bool {
	switch {
	case v.Bits == 1 || v.Any&identities == 0:
		return false
	case v.Op == ir.Load:
		return v.HasKey(isActor)
	}
	return v.Op == ir.Result && slices.ContainsFunc(v.Source.Call.Args, isActor)
}

func isPreimageTest(v *ir.Value) bool {
	hashed := func(side *ir.Value) bool {
		return side.Data&ir.FromHash != 0 && side.Any&ir.FromInput != 0 && side.Bits == 256
	}
	return v.Op == ir.Signer || v.Op == ir.Equal && v.Y.Op != ir.Const && (hashed(v.X) || hashed(v.Y)) ||
		v.Op == ir.Result && slices.ContainsFunc(v.Source.Call.Args, hashed)
}

// takesFromCaller recognises transferFrom, burnFrom and their like: a call that changes state and names the caller first.
func takesFromCaller(call *ir.Call) bool {
	const mint = 0x40c10f19 // mint(address,uint256)
	return call.Kind == ir.Plain && !call.DeclaredReadOnly && len(call.Args) > 1 && isActor(call.Args[0]) &&
		call.Selector != Transfer && call.Selector != Approve && call.Selector != mint
}

// Consents reports whether a function asks an account, or consults a record that ties it to the caller, as an allowance does.
func (c *Contract) Consents(entry *ir.Entry, account *ir.Value) bool {
	type key struct {
		*ir.Entry
		account *ir.Value
	}
	return Keep(c, key{entry, account}, func() bool { return c.consents(entry, account) })
}

func (c *Contract) consents(entry *ir.Entry, account *ir.Value) bool {
	isAccount := func(key *ir.Value) bool { return key.Bare() == account }
	return slices.ContainsFunc(entry.Ops, func(other *ir.Op) bool {
		if other.Kind == ir.Invoke {
			call := other.Call
			if call.Target != nil && isAccount(call.Target) && len(call.Results) > 0 && !Pulls(call) {
				return true // it was asked, as the receiver of a flash loan is
			}
			return !Pulls(call) && call.Target != nil && call.Target.Data&ir.FromInput == 0 &&
				slices.ContainsFunc(call.Args, isAccount) && slices.ContainsFunc(call.Args, isActor)
		}
		if other.Kind != ir.Read || !other.Place.HasKey(isAccount) || !other.Place.HasKey(isActor) {
			return false
		}
		// An allowance that the caller gave is no consent, nor is one that can be overdrawn.
		backwards := isActor(other.Place.Keys()[0]) && c.stranger().isGranted(other.Place.Var)
		return !backwards && !slices.ContainsFunc(entry.Ops[other.Index:], func(debit *ir.Op) bool {
			return debit.Kind == ir.Compute && debit.Opcode == ir.Sub && !debit.Checked && debit.X == other.Value && c.Wraps(debit)
		})
	})
}
