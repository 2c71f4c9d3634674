package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// linearize orders a contract's bases by C3. Solidity lists them most basic first, the reverse of Python.
// depth counts the heirs that wait on it.
func (c *Contract) linearize(depth int) {
	if c.Linearization != nil {
		return
	}
	c.linearizing = true
	var direct []*Contract
	var lists [][]*Contract
	for _, named := range slices.Backward(c.Bases) {
		base, _ := (&scope{unit: c.Unit, excluded: c}).resolvePath(named.Target).(*Contract)
		switch {
		case base == nil:
			c.MissingBase = true
		case base.linearizing:
			c.MissingBase = true
			c.Unit.problem(named.Start, c.Name.Text+" inherits from itself")
		case len(direct) == mostAncestors, depth == mostAncestors && base.Linearization == nil:
			c.tooManyAncestors()
		default:
			base.linearize(depth + 1)
			c.MissingBase = c.MissingBase || base.MissingBase
			direct, lists = append(direct, base), append(lists, base.Linearization)
		}
	}
	c.Linearization, c.linearizing = mergeC3(c, append(lists, direct)), false
	if len(c.Linearization) > 1+mostAncestors {
		c.Linearization = []*Contract{c}
		c.tooManyAncestors()
	}
}

func (c *Contract) tooManyAncestors() {
	c.MissingBase = true
	c.Unit.problem(c.Name.Start, pastLimit("ancestors", mostAncestors))
}

// mergeC3 takes the first head where no order is consistent, so that such code can still be read.
func mergeC3(contract *Contract, lists [][]*Contract) []*Contract {
	order := []*Contract{contract}
	if len(lists) == 2 {
		return append(order, lists[0]...)
	}
	inTails := map[*Contract]int{}
	for _, list := range lists {
		for _, base := range list[min(1, len(list)):] {
			inTails[base]++
		}
	}
	for {
		lists = slices.DeleteFunc(lists, func(list []*Contract) bool { return len(list) == 0 })
		if len(lists) == 0 {
			return order
		}
		next := lists[max(0, slices.IndexFunc(lists, func(list []*Contract) bool { return inTails[list[0]] == 0 }))][0]
		if inTails[next] >= 0 {
			order = append(order, next)
		}
		inTails[next] = -1 // placed
		for i, list := range lists {
			if list[0] != next {
				continue
			}
			if lists[i] = list[1:]; len(list) > 1 && inTails[list[1]] > 0 {
				inTails[list[1]]--
			}
		}
	}
}

// Override returns the function or modifier that runs when code in c calls function by its plain name.
// Before 0.6 even a private one can be overridden, and later none can share its signature.
func (c *Contract) Override(function *Function) *Function {
	if function.Contract == nil || function.Contract == c || function.Contract.Kind == syntax.Library {
		return function
	}
	return implementation(c.Linearization, function)
}

// Super returns the function that runs in c when code written in caller calls super.function.
func (c *Contract) Super(caller *Contract, function *Function) *Function {
	return implementation(c.Linearization[slices.Index(c.Linearization, caller)+1:], function)
}

func implementation(order []*Contract, function *Function) *Function {
	for _, contract := range order {
		for _, symbol := range contract.names[function.Name.Text] {
			if candidate, ok := symbol.(*Function); ok && candidate.Body != nil && candidate.overrides(function) {
				return candidate
			}
		}
	}
	return function
}

func (f *Function) overrides(other *Function) bool {
	return f.Kind == other.Kind && (f.Kind == syntax.Modifier || slices.EqualFunc(f.typ.Parts, other.typ.Parts, identical))
}

// Interface returns all that a transaction can call: the most derived of each public function, and the
// public variables. A function without a body is one that nothing implements.
func (c *Contract) Interface() (functions []*Function, getters []*Variable) {
	taken := map[string]int{} // a place in functions, or -1 for a getter
	for _, contract := range c.Linearization {
		for _, variable := range contract.Variables {
			if variable.Visibility != syntax.Public {
				continue
			}
			signature := variable.Signature()
			if place, ok := taken[signature]; !ok || place >= 0 && functions[place].Body == nil {
				if taken[signature], getters = -1, append(getters, variable); ok {
					functions[place] = nil
				}
			}
		}
		for _, function := range contract.Functions {
			if !function.IsPublic() {
				continue
			}
			signature := function.Signature()
			if function.Kind != syntax.PlainFunction {
				signature = function.Name.Text // apart from a plain function named fallback or receive
			}
			switch place, ok := taken[signature]; {
			case !ok:
				taken[signature], functions = len(functions), append(functions, function)
			case place >= 0 && functions[place].Body == nil:
				functions[place] = function
			}
		}
	}
	return slices.DeleteFunc(functions, func(f *Function) bool { return f == nil }), getters
}
