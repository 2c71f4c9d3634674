package lower

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// constructor follows the order of the default code generator: the bases' arguments from the most derived on,
// then every variable's initial value, then every constructor, from the most basic on.
func (l *lowerer) constructor() {
	entry := &ir.Entry{Kind: ir.Constructor, Name: "constructor", Site: l.out.Site}
	if own := l.contract.Constructor(); own != nil {
		entry.Payable = own.Mutability == syntax.Payable
	}
	l.begin(entry)
	args := l.constructorArguments()
	for _, contract := range slices.Backward(l.contract.Linearization) {
		l.push(contract.Unit, contract, nil)
		for _, variable := range contract.Variables {
			if place := l.places[variable]; place != nil && variable.Value != nil {
				value := l.evalAs(variable.Value, variable.Type)
				l.at(variable.Span)
				l.store(place, value, variable.Type)
			}
		}
		l.pop()
	}
	for _, contract := range slices.Backward(l.contract.Linearization) {
		if constructor := contract.Constructor(); constructor != nil {
			l.expand(constructor, args[contract], nil)
		}
	}
	l.End()
	l.out.Constructor = entry
}

func (l *lowerer) constructorArguments() map[*sema.Contract][]*ir.Value {
	args := map[*sema.Contract][]*ir.Value{}
	for _, contract := range l.contract.Linearization {
		invocations, constructor := contract.Bases, contract.Constructor()
		if constructor != nil {
			constructor.Resolve()
			if invocations = slices.Concat(invocations, constructor.Modifiers); args[contract] == nil {
				args[contract] = l.parameters(constructor)
			}
		}
		l.push(contract.Unit, contract, constructor)
		l.bind(args[contract])
		for _, invocation := range invocations {
			base, _ := l.info(invocation.Target).Ref.(*sema.Contract)
			if base != nil && base.Constructor() != nil && len(invocation.Args) > 0 {
				args[base] = l.arguments(nil, invocation.Args, base.Constructor().Params)
			}
		}
		l.pop()
	}
	return args
}
