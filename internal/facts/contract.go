// Package facts answers questions about what a contract does: who can reach an operation, what guards it,
// and which part each variable plays. It reads only the IR, so source and bytecode give the same facts.
// Parts are inferred from use; no fact depends on a name that the contract's author chose.
//
// Each fact is worked out when it is first asked for, and kept. A Contract is not safe for concurrent use.
package facts

import (
	"fmt"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

// Contract is a contract with what has been found out about it.
type Contract struct {
	*ir.Contract
	// Storage reads a slot of the contract where it is deployed; ok is false if that failed.
	// It is nil when there is no chain to ask.
	Storage func(slot *uint256.Int) (word *uint256.Int, ok bool)

	ops    [ir.Opaque + 1][]*ir.Op
	writes map[*ir.Variable][]*ir.Op
	kept   map[any]any
}

// New indexes a contract's operations.
func New(contract *ir.Contract) *Contract {
	c := &Contract{Contract: contract, writes: map[*ir.Variable][]*ir.Op{}, kept: map[any]any{}}
	var counts [len(c.ops)]int
	for _, entry := range contract.Entries {
		for _, op := range entry.Ops {
			counts[op.Kind]++
		}
	}
	for kind, count := range counts {
		c.ops[kind] = make([]*ir.Op, 0, count)
	}
	for _, entry := range contract.Entries {
		for _, op := range entry.Ops {
			if c.ops[op.Kind] = append(c.ops[op.Kind], op); op.Kind == ir.Write {
				c.writes[op.Place.Var] = append(c.writes[op.Place.Var], op)
			}
		}
	}
	return c
}

// Ops returns the operations of one kind that can run after deployment, entry point by entry point.
func (c *Contract) Ops(kind ir.OpKind) []*ir.Op { return c.ops[kind] }

// Writes returns the writes to a variable that can run after deployment.
func (c *Contract) Writes(variable *ir.Variable) []*ir.Op { return c.writes[variable] }

// ConstructorWrites returns the writes to a variable that deployment makes.
func (c *Contract) ConstructorWrites(variable *ir.Variable) (writes []*ir.Op) {
	if c.Constructor != nil {
		for _, op := range c.Constructor.Ops {
			if op.Kind == ir.Write && op.Place.Var == variable {
				writes = append(writes, op)
			}
		}
	}
	return writes
}

// Keep returns what work gives, doing it only once for each key. Give each fact a key type of its own.
func Keep[K comparable, V any](c *Contract, key K, work func() V) V {
	switch kept := c.kept[key].(type) {
	case underWay:
		// Unlike the stack overflow that would follow, a panic costs only the rule that asked.
		panic(fmt.Sprintf("the fact %T depends on itself", key))
	case V:
		return kept
	}
	c.kept[key] = underWay{}
	finished := false
	defer func() {
		if !finished { // so that the next rule to ask meets the real cause
			delete(c.kept, key)
		}
	}()
	value := work()
	c.kept[key], finished = value, true
	return value
}

type underWay struct{}
