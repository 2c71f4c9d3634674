package chain

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-scan/assay/internal/evm/lift"
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// forward is code that a contract runs as its own, as its instructions show, whatever the standard slots claim.
type forward struct {
	target Address
	// fixed says that the address is a constant in the code, and beacon which contract named it, if one did.
	fixed  bool
	beacon Address
}

// forwarding is where a contract's delegate calls lead now.
type forwarding struct {
	forwards []forward
	// unknown says that calls can also be passed to code whose address could not be worked out,
	// as in a diamond, which has one for each selector.
	unknown bool

	state    *State
	account  Address
	contract *facts.Contract
	err      error
}

// forwardsOf finds where code delegates when it runs on an account's storage.
func (s *State) forwardsOf(ctx context.Context, account Address, code []byte) (f *forwarding, err error) {
	f = &forwarding{state: s, account: account}
	defer func() { // the code is hostile, and a fault on one address must not end a scan
		f.unknown = recover() != nil || f.unknown
	}()
	slots := s.Slots(ctx, account)
	f.contract = facts.New(lift.Contract("", code[:min(len(code), lift.MaxSize)]))
	f.contract.Storage = slots.Read
	for _, op := range f.contract.Ops(ir.Invoke) {
		if op.Call.Kind == ir.Delegate {
			f.add(ctx, op.Call.Target, op.Entry().Kind != ir.Function)
		}
	}
	for _, entry := range f.contract.Entries {
		f.unknown = f.unknown || entry.Kind == ir.Fallback && entry.Incomplete
	}
	return f, cmp.Or(f.err, slots.Err)
}

// add records the target of one delegate call. catchAll says that it is the fallback's.
func (f *forwarding) add(ctx context.Context, target *ir.Value, catchAll bool) {
	switch target = target.Bare(); {
	case target.Op == ir.Select:
		f.add(ctx, target.Y, catchAll)
		f.add(ctx, target.Z, catchAll)
		return
	case target.Op == ir.Self, target.Data&ir.FromInput != 0: // a multicall; an upgrade, whose caller the rules judge
		return
	case !catchAll && (target.Op == ir.Const || target.Any&ir.FromInput != 0): // a linked library; a module that the caller picks
		return
	}
	next := forward{fixed: target.Op == ir.Const}
	var known bool
	if target.Op == ir.Result {
		call := target.Source.Call
		if next.beacon, known = f.present(call.Target); known && call.HasSelector && len(call.Args) == 0 && f.err == nil {
			next.target, known, f.err = f.state.addressFrom(ctx, f.account, next.beacon, call.Selector)
		} else {
			known = false
		}
	} else {
		next.target, known = f.present(target)
	}
	switch {
	case !known:
		f.unknown = true
	case (catchAll || !next.target.IsZero()) && !f.leadsTo(next.target):
		f.forwards = append(f.forwards, next)
	}
}

// present returns the address that a value has on the chain now.
func (f *forwarding) present(value *ir.Value) (Address, bool) {
	now := f.contract.Suppose(ir.FromStorage, func(v *ir.Value) *ir.Value {
		if v.Op == ir.Load {
			return f.contract.Present(v.X)
		}
		return nil
	}).Of(value)
	if now == nil || now.Op != ir.Const {
		return Address{}, false
	}
	return now.Num.Bytes20(), true
}

func (f *forwarding) leadsTo(target Address) bool {
	return slices.ContainsFunc(f.forwards, func(other forward) bool { return other.target == target })
}

// belies reports whether the code plainly goes elsewhere than to the address in a standard slot.
func (f *forwarding) belies(claimed Address) bool {
	return len(f.forwards) > 0 && !f.unknown && !f.leadsTo(claimed)
}
