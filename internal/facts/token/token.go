// Package token holds the facts about a fungible token: where it keeps balances, what happens to an
// ordinary holder's buy, sell and transfer, and which calls can change that.
package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Token is a contract that answers ERC-20's calls. Its variables are known by what those calls do with them.
type Token struct {
	*facts.Contract
	// TransferFrom is nil in a token that lacks it.
	BalanceOf, Transfer, TransferFrom *ir.Entry
	// Balances are the mappings that balanceOf reads for its argument; a reflection token has two.
	Balances []*ir.Variable
	// Scales are the other variables that flow into a balance.
	Scales             []*ir.Variable
	Supply, Allowances []*ir.Variable

	// selectors are the mappings that choose which of the Balances counts.
	selectors []*ir.Variable
	onPath    map[ir.Spot]bool
}

// Of returns the contract as a token, or nil if it is none or its transfers can never succeed.
func Of(c *facts.Contract) *Token {
	type key struct{}
	return facts.Keep(c, key{}, func() *Token {
		const ownerOf = 0x6352211e // marks an NFT, which may have a transfer too
		t := &Token{Contract: c, BalanceOf: c.Entry(facts.BalanceOf), Transfer: working(c, facts.Transfer, 2), TransferFrom: working(c, facts.TransferFrom, 3)}
		if t.BalanceOf == nil || t.Transfer == nil || c.Entry(ownerOf) != nil {
			return nil
		}
		t.readLedger()
		if len(t.Balances) > 0 && !slices.ContainsFunc(t.Paths(), t.moves) {
			return nil
		}
		return t
	})
}

// moves is false for the transfer of a ledger that only borrows the interface, as a dividend tracker does.
func (t *Token) moves(entry *ir.Entry) bool {
	return entry.Incomplete || slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && !t.IsAllowance(op.Place.Var) || op.Kind == ir.Invoke
	})
}

func working(c *facts.Contract, selector uint32, params int) *ir.Entry {
	if entry := c.Entry(selector); entry != nil && entry.Exit != nil && len(entry.Params) >= params {
		return entry
	}
	return nil
}

func (t *Token) resultOf(selector uint32) *ir.Value {
	if entry := t.Entry(selector); entry != nil && len(entry.Results) > 0 {
		return entry.Results[0]
	}
	return t.False
}

func isInput(v *ir.Value) bool { return v.Data&ir.FromInput != 0 }

func add[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (t *Token) readLedger() {
	balance := t.resultOf(facts.BalanceOf)
	// An account's own rate, or a part of its tokens that is held back, is no balance.
	var divisors, withheld []*ir.Value
	t.WalkData(balance, func(v *ir.Value) bool {
		switch v.Op {
		case ir.Div:
			divisors = append(divisors, t.DataLoads(v.Y)...)
		case ir.Sub:
			if v.Y.Op == ir.Load {
				withheld = append(withheld, v.Y)
			}
		}
		return true
	})
	for _, load := range t.DataLoads(balance) {
		if load.HasKey(isInput) && !slices.Contains(divisors, load) && !slices.Contains(withheld, load) {
			t.Balances = add(t.Balances, load.Var)
		} else if load.Var.Depth == 0 {
			t.Scales = add(t.Scales, load.Var)
		}
	}
	for _, load := range t.Loads(balance) {
		if load.HasKey(isInput) && !t.IsBalance(load.Var) && !slices.Contains(withheld, load) {
			t.selectors = add(t.selectors, load.Var)
		}
	}
	for _, load := range t.DataLoads(t.resultOf(facts.TotalSupply)) {
		if load.Var.Depth == 0 {
			t.Supply = add(t.Supply, load.Var)
		}
	}
	for _, load := range t.DataLoads(t.resultOf(facts.Allowance)) {
		if load.Var.Depth > 0 {
			t.Allowances = add(t.Allowances, load.Var)
		}
	}
	if approve := t.Entry(facts.Approve); approve != nil && len(t.Allowances) == 0 { // some tokens have no getter for them
		for _, cell := range approve.Final {
			if cell.Place.Var.Depth == 2 && cell.Place.Keys()[0].Op == ir.Caller {
				t.Allowances = add(t.Allowances, cell.Place.Var)
			}
		}
	}
	t.onPath = map[ir.Spot]bool{}
	for _, entry := range t.Paths() {
		for _, op := range entry.Ops {
			if op.Kind == ir.Write {
				t.onPath[op.Site.Spot()] = true
			}
		}
	}
}

// IsInert reports whether no token can ever exist and nobody is in charge, as in a base contract that its file left unused.
func (t *Token) IsInert() bool {
	return t.Constructor != nil && len(t.Balances) > 0 && len(t.Gaps) == 0 && len(t.Authorities()) == 0 && t.isOnlySource(nil)
}

// Paths returns transfer and, if there is one, transferFrom.
func (t *Token) Paths() []*ir.Entry {
	if t.TransferFrom == nil {
		return []*ir.Entry{t.Transfer}
	}
	return []*ir.Entry{t.Transfer, t.TransferFrom}
}

// IsPath reports whether an entry point is transfer or transferFrom.
func (t *Token) IsPath(entry *ir.Entry) bool { return entry == t.Transfer || entry == t.TransferFrom }

// IsBalance reports whether a variable holds balances.
func (t *Token) IsBalance(variable *ir.Variable) bool { return slices.Contains(t.Balances, variable) }

// IsAllowance reports whether a variable holds allowances.
func (t *Token) IsAllowance(variable *ir.Variable) bool {
	return slices.Contains(t.Allowances, variable)
}

// IsLedger reports whether a variable is part of the token's own books.
func (t *Token) IsLedger(variable *ir.Variable) bool {
	return t.IsBalance(variable) || t.IsAllowance(variable) || slices.Contains(t.Scales, variable) || slices.Contains(t.Supply, variable)
}

// isLedgerValue reports whether only the token's books flow into v.
func (t *Token) isLedgerValue(v *ir.Value) bool {
	loads := t.DataLoads(v)
	return len(loads) > 0 && all(loads, func(load *ir.Value) bool { return t.IsLedger(load.Var) })
}

// IsStandard reports whether an entry point is one that wallets and exchanges call as a matter of course.
func IsStandard(entry *ir.Entry) bool {
	return entry.Kind == ir.Function &&
		(facts.IsTokenMove(entry.Selector) || entry.Selector == facts.IncreaseAllowance || entry.Selector == facts.DecreaseAllowance)
}
