package facts

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Open reports whether nothing that can be seen keeps a stranger from making an operation happen.
// What lies behind a list that strangers can join is not open in this sense: the fault is in the way onto the list.
func (c *Contract) Open(op *ir.Op) bool {
	entry := op.Entry()
	return entry.Kind <= ir.Receive && c.stranger().unlisted[entry][op.Block.Index] && c.Access(op).Who <= Undetermined && !c.isClosedAsSet(op.Block)
}

// isClosedAsSet reports whether a check of the caller has a way round it, such as a switch that opens the function to all, that is off.
func (c *Contract) isClosedAsSet(block *ir.Block) bool {
	type key struct{ *ir.Entry }
	return Keep(c, key{block.Entry}, func() []bool {
		closed := make([]bool, len(block.Entry.Blocks))
		for _, b := range block.Entry.Blocks[1:] {
			if closed[b.Index] = closed[b.Parent.Index]; !closed[b.Index] && b.Cond != nil && b.Cond.Any&identities != 0 && b.Required {
				rest := c.stranger().Of(b.Cond)
				closed[b.Index] = rest.Any == ir.FromStorage && c.asDeployed().Of(rest).IsZero()
			}
		}
		return closed
	})[block.Index]
}

// Consulted reports whether some check looks for an insider in a variable.
func (c *Contract) Consulted(variable *ir.Variable) bool { return c.stranger().consulted[variable] }

// Reserved returns what only the accounts in a variable are meant to do, gravest first: the operations that
// a check against it keeps from strangers, or would keep if they could not write it. It is empty unless the variable is an authority.
func (c *Contract) Reserved(variable *ir.Variable) []*ir.Op {
	s := c.stranger()
	if !s.consulted[variable] {
		return nil
	}
	type key struct{ *ir.Variable }
	return Keep(c, key{variable}, func() (reserved []*ir.Op) {
		closed := s
		if s.open[variable] || s.joined[variable] != nil {
			closed = &stranger{contract: c, open: maps.Clone(s.open), joined: maps.Clone(s.joined)}
			closed.open[variable], closed.joined[variable] = false, nil
		}
		outsider := closed.suppose(func(Authority) {})
		for _, entry := range c.checkers()[variable] {
			bars := func(block *ir.Block) bool {
				return closed.barsBy(block, variable) && outsider.Reached(entry)[block.Parent.Index]
			}
			if slices.ContainsFunc(entry.Blocks, bars) {
				reserved = append(reserved, c.keptFrom(entry, outsider.Live(entry))...)
			}
		}
		slices.SortStableFunc(reserved, func(a, b *ir.Op) int { return cmp.Compare(Gravity(b), Gravity(a)) })
		return reserved
	})
}

// FixedRole returns the one role among several that a place is for, as in holds[MINTER][account], or nil.
// Role zero administers the others, and so stands for them all.
func (c *Contract) FixedRole(place *ir.Value) *ir.Value {
	if keys := place.Keys(); len(keys) == 2 {
		for _, key := range keys {
			if role := c.Settled(key); role.Op == ir.Const {
				if role.IsZero() {
					return nil
				}
				return role
			}
		}
	}
	return nil
}

// Unlocks is Reserved for the variable of a write, but if that gives a fixed role, only where the role is demanded.
func (c *Contract) Unlocks(write *ir.Op) []*ir.Op {
	variable, role := write.Place.Var, c.FixedRole(write.Place)
	if role == nil {
		return c.Reserved(variable)
	}
	isRole := func(v *ir.Value) bool { return v.Op == ir.Load && v.Var == variable && c.FixedRole(v) == role }
	return slices.DeleteFunc(slices.Clone(c.Reserved(variable)), func(op *ir.Op) bool {
		return !slices.ContainsFunc(op.Entry().Blocks, func(block *ir.Block) bool { return c.Find(block.Cond, ir.FromStorage, isRole) != nil })
	})
}

// checkers returns, for each variable, the functions that change state and test it together with who acts.
func (c *Contract) checkers() map[*ir.Variable][]*ir.Entry {
	type key struct{}
	return Keep(c, key{}, func() map[*ir.Variable][]*ir.Entry {
		checkers := map[*ir.Variable][]*ir.Entry{}
		for _, entry := range c.Entries {
			walker := c.Walker()
			for _, block := range entry.Blocks {
				if entry.ReadOnly || block.Cond == nil || block.Cond.Any&identities == 0 {
					continue
				}
				walker.All(block.Cond, func(v *ir.Value) bool {
					if known := checkers[v.Var]; v.Op == ir.Load && (len(known) == 0 || known[len(known)-1] != entry) {
						checkers[v.Var] = append(known, entry)
					}
					return v.Any&ir.FromStorage != 0
				})
			}
			walker.Done()
		}
		return checkers
	})
}

// barsBy reports whether a stranger is kept out of a block by a check against a variable.
func (s *stranger) barsBy(block *ir.Block, variable *ir.Variable) (consulted bool) {
	if block.Cond == nil || block.Cond.Any&identities == 0 || !block.Cond.MayMention(variable) {
		return false
	}
	note := func(authority Authority) {
		consulted = consulted || authority.Variable == variable && authority.Who.Privileged()
	}
	return s.suppose(note).Of(block.Cond).IsZero() && consulted
}

// keptFrom returns the gravest effect of an entry point, if a stranger can cause none of them: a function
// that only treats insiders differently, as a transfer that spares them a fee does, reserves nothing.
func (c *Contract) keptFrom(entry *ir.Entry, live []bool) []*ir.Op {
	var gravest *ir.Op
	for _, op := range entry.Ops {
		switch gravity := Gravity(op); {
		case gravity == 0:
		case live[op.Block.Index]:
			return nil
		case c.canSucceed(op.Block) && (gravest == nil || gravity > Gravity(gravest)):
			gravest = op
		}
	}
	if gravest == nil {
		return nil
	}
	return []*ir.Op{gravest}
}

// How much harm an operation can do.
const (
	ChangesState = iota + 1
	CallsOut
	MovesFunds
	TakesOver
)

// Gravity ranks an operation from ChangesState to TakesOver; it is 0 for one that changes nothing.
func Gravity(op *ir.Op) int {
	switch call := op.Call; {
	case op.Kind == ir.Write:
		return ChangesState
	case op.Kind == ir.Destruct:
		return TakesOver
	case op.Kind != ir.Invoke || call.Kind == ir.Static || call.DeclaredReadOnly:
		return 0
	case call.Kind == ir.Delegate && call.Target.Op != ir.Self && call.Target.Op != ir.Const:
		return TakesOver
	case !call.Ether.IsZero() || call.HasSelector && IsTokenMove(call.Selector):
		return MovesFunds
	}
	return CallsOut
}

// Administered reports whether the contract keeps some function for insiders.
func (c *Contract) Administered() bool {
	type key struct{}
	return Keep(c, key{}, func() bool {
		return slices.ContainsFunc(c.Entries, func(entry *ir.Entry) bool {
			return entry.Exit != nil && !entry.ReadOnly && !c.stranger().live[entry][entry.Exit.Index] && entry.Kind == ir.Function &&
				c.barred(entry.Exit).Who.Privileged()
		})
	})
}

// IsOwnerRecord reports whether a variable names the contract's owner, even if nothing checks it:
// deployment stores the deployer there, or ERC-173's owner() returns it.
func (c *Contract) IsOwnerRecord(variable *ir.Variable) bool {
	if variable.Depth > 0 {
		return false
	}
	if getter := c.Entry(OwnerGetter); getter != nil && len(getter.Results) == 1 && getter.Results[0].Bare().Var == variable {
		return true
	}
	return slices.ContainsFunc(c.ConstructorWrites(variable), func(write *ir.Op) bool { return write.Value.Op == ir.Deployer })
}

// Owned reports whether the contract has somebody in charge, whether or not its checks of them work.
func (c *Contract) Owned() bool {
	type key struct{}
	return Keep(c, key{}, func() bool { return c.Administered() || slices.ContainsFunc(c.Variables, c.IsOwnerRecord) })
}

// Gravest returns the first of an entry point's gravest effects, or nil if it has none.
func Gravest(entry *ir.Entry) (gravest *ir.Op) {
	worst := 0
	for _, op := range entry.Ops {
		if gravity := Gravity(op); gravity > worst {
			gravest, worst = op, gravity
		}
	}
	return gravest
}

// ExcludesOwner returns the check by which an entry point turns its owner away, if nothing in the contract is kept for that owner.
func (c *Contract) ExcludesOwner(entry *ir.Entry) *ir.Op {
	for block := entry.Exit; block != nil; block = block.Parent {
		if cond := block.Cond; cond != nil && cond.Op == ir.Not && cond.X.Op == ir.Equal && block.Test != nil {
			owner := cond.X.Other(c.Env(ir.Caller))
			if owner != nil && owner.Op == ir.Load && c.IsOwnerRecord(owner.Var) && (block.Test.Site.Frame.Modifier || !c.Administered()) &&
				len(c.Reserved(owner.Var)) == 0 {
				return block.Test
			}
		}
	}
	return nil
}
