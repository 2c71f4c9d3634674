package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Declare resolves all that lies outside function bodies in a program that is closed under its imports.
// It returns a unit for each file, in order. Bodies are resolved on demand, by Function.Resolve.
func Declare(files []*project.File) []*Unit {
	units := make([]*Unit, len(files))
	byFile := make(map[*project.File]*Unit, len(files))
	shared := &program{binders: map[string][]*Unit{}}
	for i, file := range files {
		units[i] = newUnit(file)
		units[i].program = shared
		byFile[file] = units[i]
	}
	for _, unit := range units {
		for _, imported := range unit.File.Imports {
			unit.imports = append(unit.imports, byFile[imported])
		}
	}
	shared.link(units)
	for _, unit := range units {
		unit.contain(func() {
			for _, contract := range unit.Contracts {
				contract.linearize(0)
			}
		})
	}
	// Each step needs the one before it to be done everywhere.
	for _, step := range []func(*scope, *Members, *syntax.Members){(*scope).typeMembers, (*scope).bindUsings, (*scope).checkValues} {
		for _, unit := range units {
			unit.contain(func() {
				step(&scope{unit: unit}, &unit.Members, &unit.File.Tree.Members)
				for _, contract := range unit.Contracts {
					step(&scope{unit: unit, contract: contract}, &contract.Members, &contract.Contract.Members)
				}
			})
		}
	}
	return units
}

// contain makes a panic a problem of this file alone.
func (u *Unit) contain(work func()) {
	if err := fault.Contain(work); err != nil {
		u.problem(0, err.Error())
		u.program.waiting = 0
	}
}

func newUnit(file *project.File) *Unit {
	tree := file.Tree
	unit := &Unit{
		File: file, Source: tree.Source, Version: tree.Version, Newest: tree.Newest,
		info: make([]Info, tree.ExprCount), variables: make([]Variable, tree.VariableCount),
	}
	unit.declare(&unit.Members, &tree.Members, nil)
	for _, decl := range tree.Contracts {
		contract := &Contract{Contract: decl, Unit: unit}
		contract.Type = &Type{Kind: ContractType, Bits: 160, Contract: contract}
		unit.declare(&contract.Members, &decl.Members, contract)
		unit.Contracts = append(unit.Contracts, contract)
		unit.add(decl.Name.Text, contract, decl.Name.Start)
	}
	return unit
}

func (u *Unit) declare(into *Members, decls *syntax.Members, contract *Contract) {
	count := len(decls.Functions) + len(decls.Variables) + len(decls.Types)
	into.names = make(map[string][]Symbol, count)
	// Most names have one meaning, so their lists are cut from one array.
	symbols := make([]Symbol, 0, count)
	add := func(name syntax.Name, symbol Symbol) {
		if known := into.names[name.Text]; known == nil {
			word, bit := filterBit(name.Text)
			into.filter[word] |= bit
			symbols = append(symbols, symbol)
			into.names[name.Text] = slices.Clip(symbols[len(symbols)-1:])
		} else if u.hasRoom(known, name.Text, name.Start) {
			into.names[name.Text] = append(known, symbol)
		}
	}
	functions := make([]Function, len(decls.Functions))
	into.Functions = make([]*Function, len(functions))
	for i, decl := range decls.Functions {
		function := &functions[i]
		function.Function, function.Unit, function.Contract = decl, u, contract
		if into.Functions[i] = function; decl.Kind == syntax.PlainFunction || decl.Kind >= syntax.Modifier {
			add(decl.Name, function)
		}
	}
	into.Variables = u.newVariables(decls.Variables, contract)
	for _, variable := range into.Variables {
		add(variable.Name, variable)
	}
	for _, decl := range decls.Types {
		declared := u.newType(decl, contract)
		into.Types = append(into.Types, declared)
		add(decl.Name, declared)
	}
}

func (u *Unit) newType(decl *syntax.TypeDecl, contract *Contract) *Type {
	kind := [...]Kind{syntax.StructDecl: Struct, syntax.EnumDecl: Enum, syntax.ValueTypeDecl: ValueType}[decl.Kind]
	t := &Type{Kind: kind, Bits: 8, Decl: decl, Contract: contract, Fields: u.newVariables(decl.Fields, contract), declared: &declaredType{unit: u}}
	if len(t.Fields) > few {
		t.declared.fields = make(map[string]Symbol, len(t.Fields))
	}
	for _, field := range t.Fields {
		if kind == Enum {
			field.Type = t
		}
		if t.declared.fields != nil {
			t.declared.fields[field.Name.Text] = field
		}
	}
	return t
}

func (u *Unit) newVariables(decls []*syntax.Variable, contract *Contract) []*Variable {
	variables := make([]*Variable, len(decls))
	for i, decl := range decls {
		variables[i] = u.Variable(decl)
		*variables[i] = Variable{Variable: decl, Unit: u, Contract: contract, Index: i}
	}
	return variables
}

// add reports whether the meaning is new.
func (u *Unit) add(name string, symbol Symbol, at int32) bool {
	known := u.names[name]
	if slices.Contains(known, symbol) || !u.hasRoom(known, name, at) {
		return false
	}
	u.names[name] = append(slices.Clip(known), symbol)
	return true
}

func (u *Unit) hasRoom(meanings []Symbol, name string, at int32) bool {
	if len(meanings) >= mostMeanings {
		u.problem(at, pastLimit("declarations of '"+name+"'", mostMeanings))
	}
	return len(meanings) < mostMeanings
}

func (s *scope) typeMembers(members *Members, _ *syntax.Members) {
	for _, declared := range members.Types {
		if declared.Kind == ValueType {
			declared.Elem = s.typeOf(declared.Decl.Underlying)
			if declared.Elem.Kind > FixedBytes {
				declared.Elem = UnknownType
			}
			declared.Bits = declared.Elem.Bits
		}
		for _, field := range declared.Fields {
			field.declaredType()
		}
	}
	for _, variable := range members.Variables {
		variable.declaredType()
	}
	for _, function := range members.Functions {
		s.typeSignature(function)
	}
}

// declaredType is lazy because the length of an array type may name a constant that is declared later.
func (v *Variable) declaredType() *Type {
	if v.Type == nil {
		if v.typing || v.Unit.program.waiting >= mostWaiting {
			return UnknownType
		}
		v.typing = true
		v.Unit.program.waiting++
		v.Type = (&scope{unit: v.Unit, contract: v.Contract}).typeOf(v.Variable.Type)
		v.Unit.program.waiting--
	}
	return v.Type
}

func (s *scope) typeSignature(function *Function) {
	decl := function.Function
	count := len(decl.Params) + len(decl.Results)
	variables, types := make([]*Variable, 0, count), make([]*Type, 0, count)
	for _, list := range [...][]*syntax.Variable{decl.Params, decl.Results} {
		for _, param := range list {
			variable := s.newLocal(param, len(variables))
			variables, types = append(variables, variable), append(types, variable.Type)
		}
	}
	split := len(decl.Params)
	function.Params, function.Results = variables[:split:split], variables[split:]
	function.typ = Type{Kind: FunctionType, Parts: types[:split:split], Results: types[split:]}
	function.LocalCount = count
}

func (s *scope) newLocal(decl *syntax.Variable, index int) *Variable {
	variable := s.unit.Variable(decl)
	*variable = Variable{Variable: decl, Unit: s.unit, Contract: s.contract, Index: index, Local: true, Type: Uint256}
	if decl.Type != nil {
		variable.Type = s.typeOf(decl.Type)
	}
	// A contract has no data location, so in files joined into one this names a struct of the same name.
	if variable.Type.Kind == ContractType && decl.Location != syntax.DefaultLocation {
		variable.Type = (&scope{unit: s.unit, contract: s.contract, excluded: variable.Type.Contract}).typeOf(decl.Type)
	}
	variable.Pointer = decl.Location == syntax.Storage || variable.Type.Kind == Mapping
	return variable
}

// checkValues resolves the expressions that stand outside functions.
func (s *scope) checkValues(members *Members, _ *syntax.Members) {
	for _, variable := range members.Variables {
		if variable.Value != nil {
			variable.checkValue()
		}
	}
	if s.contract == nil {
		return
	}
	for _, base := range s.contract.Bases {
		s.checkAll(base.Args)
	}
	if s.contract.Layout != nil {
		if s.check(s.contract.Layout); s.unit.constant(s.contract.Layout, 0) == nil {
			s.unit.problem(s.contract.Layout.Start, "the base of this layout could not be worked out")
		}
	}
}

func (v *Variable) checkValue() {
	if !v.checking && v.Unit.program.waiting < mostWaiting {
		v.checking = true
		v.Unit.program.waiting++
		(&scope{unit: v.Unit, contract: v.Contract}).check(v.Value)
		v.Unit.program.waiting--
	}
}
