//go:build integration

package sema_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

type solcPlaced struct {
	Label, Slot, Type string
	Offset            int
}

type solcLayout struct {
	Storage []solcPlaced
	Types   map[string]struct {
		Members     []solcPlaced
		Base, Value string
	}
}

type solcCode struct {
	Instructions []struct {
		Begin, End  int32
		Name, Value string
	} `json:".code"`
}

type solcAssembly struct {
	solcCode // the constructor's
	Data     struct {
		Runtime solcCode `json:"0"`
	} `json:".data"`
}

func (c *comparison) contract(contract *sema.Contract) {
	compiled := c.output.Contracts[c.unit.Source.Path][contract.Name.Text]
	c.linearization(contract)
	if contract.Kind != syntax.Library { // a library's selectors are not the ABI's, and nothing sends it a transaction
		c.selectors(contract, compiled.EVM.MethodIdentifiers)
	}
	var persistent, transient []sema.Placed
	for _, placed := range contract.StorageLayout() {
		if placed.Location == syntax.Transient {
			transient = append(transient, placed)
		} else {
			persistent = append(persistent, placed)
		}
	}
	if layout := compiled.StorageLayout; layout != nil {
		c.layout(contract, layout, persistent, layout.Storage, map[string]bool{})
	}
	if layout := compiled.TransientStorageLayout; layout != nil {
		c.layout(contract, layout, transient, layout.Storage, map[string]bool{})
	}
	if compiled.EVM.LegacyAssembly != nil {
		c.pushedSlots(contract, persistent, compiled.EVM.LegacyAssembly)
	}
}

func (c *comparison) linearization(contract *sema.Contract) {
	var ourOrder, theirOrder []string
	for _, base := range contract.Linearization {
		ourOrder = append(ourOrder, base.Unit.Source.Path+":"+base.Name.Text)
	}
	for _, item := range c.output.Sources[c.unit.Source.Path].AST.list("nodes") {
		if n := node(item.(map[string]any)); n.text("name") == contract.Name.Text {
			for _, id := range n.list("linearizedBaseContracts") {
				theirOrder = append(theirOrder, c.declarations[id].path+":"+c.declarations[id].text("name"))
			}
		}
	}
	c.same("linearizations", contract.Name.Span, strings.Join(ourOrder, " "), strings.Join(theirOrder, " "))
}

func (c *comparison) selectors(contract *sema.Contract, theirs map[string]string) {
	selectors := map[string]string{}
	functions, getters := contract.Interface()
	for _, function := range functions {
		if function.Kind == syntax.PlainFunction {
			selectors[function.Signature()] = fmt.Sprintf("%08x", function.Selector())
		}
	}
	for _, variable := range getters {
		selectors[variable.Signature()] = fmt.Sprintf("%08x", keccak.Selector(variable.Signature()))
	}
	either := maps.Clone(selectors)
	maps.Copy(either, theirs)
	for signature := range either {
		c.same("selectors", contract.Name.Span, signature+selectors[signature], signature+theirs[signature])
	}
}

// layout compares places, and then those of the fields of each struct that they hold.
func (c *comparison) layout(contract *sema.Contract, all *solcLayout, placed []sema.Placed, theirs []solcPlaced, seen map[string]bool) {
	if len(placed) != len(theirs) {
		c.same("slots", contract.Name.Span, len(placed), len(theirs))
		return
	}
	for i, want := range theirs {
		got := solcPlaced{Label: placed[i].Name.Text, Slot: placed[i].Slot.Dec(), Offset: placed[i].Offset, Type: want.Type}
		c.same("slots", contract.Name.Span, got, want)
		t, id := placed[i].Type, want.Type
		for t.Kind == sema.Array || t.Kind == sema.Mapping {
			t, id = t.Elem, all.Types[id].Base+all.Types[id].Value
		}
		if t.Kind == sema.Struct && !seen[id] {
			seen[id] = true
			c.layout(contract, all, t.FieldLayout(), all.Types[id].Members, seen)
		}
	}
}

// pushedSlots reads 0.4's layout from its code: the name of a state variable compiles to a push of
// its slot and then one of its offset, which is dropped unless the variable is packed.
func (c *comparison) pushedSlots(contract *sema.Contract, layout []sema.Placed, assembly *solcAssembly) {
	// The code does not say which file a range is in, so one that several bases' files have is left out.
	named, units := map[source.Span]sema.Symbol{}, map[*sema.Unit]bool{}
	for _, base := range contract.Linearization {
		if units[base.Unit] {
			continue
		}
		units[base.Unit] = true
		walk{expression: func(e *syntax.Expr, _, _ bool) {
			if _, taken := named[e.Span]; taken {
				named[e.Span] = nil
			} else if e.Kind == syntax.IdentExpr {
				named[e.Span] = resolve(base.Unit).Info(e).Ref
			}
		}}.file(base.Unit.File.Tree)
	}
	code, checked := slices.Concat(assembly.Instructions, assembly.Data.Runtime.Instructions), map[int]bool{}
	for i, instruction := range code {
		span := source.Span{Start: instruction.Begin, End: instruction.End}
		at := slices.IndexFunc(layout, func(placed sema.Placed) bool { return named[span] == placed.Variable })
		if delete(named, span); at < 0 || checked[at] || instruction.Name != "PUSH" {
			continue
		}
		checked[at] = true
		placed, offset := layout[at], "0"
		if next := code[i+1]; next.Begin == span.Start && next.End == span.End && !placed.Type.IsReference() {
			switch next.Name {
			case "PUSH":
				offset = next.Value
			case "DUP1":
				offset = instruction.Value
			}
		}
		c.same("slots", contract.Name.Span, fmt.Sprintf("%s %X+%X", placed.Name.Text, placed.Slot.ToBig(), placed.Offset),
			fmt.Sprintf("%s %s+%s", placed.Name.Text, instruction.Value, offset))
	}
}
