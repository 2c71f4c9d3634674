package features

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// deriveABI works out from the sources what the compiler would list. It returns nil if they do not tell.
func (s *subject) deriveABI() []abiEntry {
	if len(s.files()) == 0 {
		return nil
	}
	if mistake := s.syntaxError(); mistake != "" {
		s.problem("no ABI features: %s", mistake)
		return nil
	}
	switch contract := s.deployed(sema.Declare(s.files())); {
	case contract == nil && s.Name != "":
		s.problem("no ABI features: the sources have no contract named %q", s.Name)
	case contract == nil:
		s.problem("no ABI features: the sources have no contract")
	case contract.MissingBase:
		s.problem("no ABI features: a base of %s is not among the sources", contract.Name.Text)
	default:
		return entriesOf(contract)
	}
	return nil
}

// deployed returns the contract that the record names. Failing a name, it is the one most likely to be deployed:
// a plain contract before any other kind, then the one with the most functions, then the last.
func (s *subject) deployed(units []*sema.Unit) (best *sema.Contract) {
	var bestRank []int
	for _, unit := range units {
		for _, contract := range unit.Contracts {
			if s.Name != "" && contract.Name.Text != s.Name {
				continue
			}
			functions, getters := contract.Interface()
			rank := []int{oneIf(unit.Source.Path == s.File), oneIf(contract.Kind != syntax.Interface), oneIf(contract.Kind == syntax.PlainContract),
				oneIf(!slices.ContainsFunc(functions, func(f *sema.Function) bool { return f.Body == nil })), len(functions) + len(getters)}
			if slices.Compare(rank, bestRank) >= 0 {
				best, bestRank = contract, rank
			}
		}
	}
	return best
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func entriesOf(contract *sema.Contract) []abiEntry {
	entries := []abiEntry{}
	functions, getters := contract.Interface()
	for _, f := range functions {
		constant := f.Mutability == syntax.View || f.Mutability == syntax.Pure
		onStorage := slices.ContainsFunc(slices.Concat(f.Params, f.Results), func(v *sema.Variable) bool { return v.Location == syntax.Storage })
		if f.Kind != syntax.PlainFunction || contract.Kind == syntax.Library && (!constant || onStorage) { // only a delegatecall reaches those
			continue
		}
		entries = append(entries, abiEntry{Type: "function", Name: f.Name.Text, Constant: constant, Payable: f.Mutability == syntax.Payable,
			Inputs: parameters(typesOf(f.Params)), Outputs: parameters(typesOf(f.Results))})
	}
	for _, v := range getters {
		entries = append(entries, abiEntry{Type: "function", Name: v.Name.Text, Constant: true,
			Inputs: parameters(v.Getter().Parts), Outputs: parameters(v.Getter().Results)})
	}
	if contract.Constructor() != nil && contract.Kind != syntax.AbstractContract {
		entries = append(entries, abiEntry{Type: "constructor"})
	}
	events := map[string]bool{}
	for _, base := range contract.Linearization {
		for _, f := range base.Functions {
			if f.Kind == syntax.Fallback || f.Kind == syntax.Receive {
				entries = append(entries, abiEntry{Type: "fallback"})
			} else if f.Kind == syntax.Event && !events[f.Signature()] {
				events[f.Signature()] = true
				entries = append(entries, abiEntry{Type: "event"})
			}
		}
	}
	return entries
}

func typesOf(variables []*sema.Variable) []*sema.Type {
	types := make([]*sema.Type, len(variables))
	for index, variable := range variables {
		types[index] = variable.Type
	}
	return types
}

func parameters(types []*sema.Type) []abiParameter {
	list := make([]abiParameter, len(types))
	for index, t := range types {
		list[index].Type = t.ABI()
	}
	return list
}
