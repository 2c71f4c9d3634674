package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Declare resolves all that lies outside function bodies in a program that is closed under its imports.
// It returns a unit for each file, in order. Bodies are resolved on demand, by Function.Resolve.
func Declare(files []*project.File) []*Unit {
	units := make([]*Unit, len(files))
	byFile := make(map[*project.File]*Unit, len(files))
	for i, file := range files {
		units[i] = newUnit(file)
		byFile[file] = units[i]
	}
	for _, unit := range units {
		for _, imported := range unit.File.Imports {
			unit.imports = append(unit.imports, byFile[imported])
		}
	}
	mergeImports(units)
	for _, unit := range units {
		for _, contract := range unit.Contracts {
			contract.linearize()
		}
	}
	// Each step needs the one before it to be done everywhere.
	for _, step := range []func(*scope, *Members, *syntax.Members){(*scope).typeMembers, (*scope).bindUsings, (*scope).checkValues} {
		for _, unit := range units {
			step(&scope{unit: unit}, &unit.Members, &unit.File.Tree.Members)
			for _, contract := range unit.Contracts {
				step(&scope{unit: unit, contract: contract}, &contract.Members, &contract.Contract.Members)
			}
		}
	}
	return units
}

func newUnit(file *project.File) *Unit {
	tree := file.Tree
	unit := &Unit{
		File: file, Source: tree.Source, Version: tree.Version,
		info: make([]Info, tree.ExprCount), variables: make([]Variable, tree.VariableCount),
	}
	unit.declare(&unit.Members, &tree.Members, nil)
	for _, decl := range tree.Contracts {
		contract := &Contract{Contract: decl, Unit: unit}
		contract.Type = &Type{Kind: ContractType, Bits: 160, Contract: contract}
		unit.declare(&contract.Members, &decl.Members, contract)
		unit.Contracts = append(unit.Contracts, contract)
		unit.add(decl.Name.Text, contract)
	}
	return unit
}

func (u *Unit) declare(into *Members, decls *syntax.Members, contract *Contract) {
	count := len(decls.Functions) + len(decls.Variables) + len(decls.Types)
	into.names = make(map[string][]Symbol, count)
	// Most names have one meaning, so their lists are cut from one array.
	symbols := make([]Symbol, 0, count)
	add := func(name string, symbol Symbol) {
		symbols = append(symbols, symbol)
		meanings := slices.Clip(symbols[len(symbols)-1:])
		if known := into.names[name]; known != nil {
			meanings = append(known, symbol) //nolint:gocritic // known has no room, so this copies
		}
		into.names[name] = meanings
	}
	functions := make([]Function, len(decls.Functions))
	into.Functions = make([]*Function, len(functions))
	for i, decl := range decls.Functions {
		function := &functions[i]
		function.Function, function.Unit, function.Contract = decl, u, contract
		if into.Functions[i] = function; decl.Kind == syntax.PlainFunction || decl.Kind >= syntax.Modifier {
			add(decl.Name.Text, function)
		}
	}
	into.Variables = u.newVariables(decls.Variables, contract)
	for _, variable := range into.Variables {
		add(variable.Name.Text, variable)
	}
	for _, decl := range decls.Types {
		kind := [...]Kind{syntax.StructDecl: Struct, syntax.EnumDecl: Enum, syntax.ValueTypeDecl: ValueType}[decl.Kind]
		declared := &Type{Kind: kind, Bits: 8, Decl: decl, Contract: contract, Fields: u.newVariables(decl.Fields, contract), unit: u}
		into.Types = append(into.Types, declared)
		add(decl.Name.Text, declared)
	}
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
func (m *Members) add(name string, symbol Symbol) bool {
	known := m.names[name]
	if slices.Contains(known, symbol) {
		return false
	}
	m.names[name] = append(slices.Clip(known), symbol)
	return true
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
			if field.Type = declared; declared.Kind == Struct {
				field.Type = s.typeOf(field.Variable.Type)
			}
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
		if v.typing {
			return UnknownType
		}
		v.typing = true
		v.Type = (&scope{unit: v.Unit, contract: v.Contract}).typeOf(v.Variable.Type)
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
		s.check(s.contract.Layout)
	}
}

func (v *Variable) checkValue() {
	if !v.checking {
		v.checking = true
		(&scope{unit: v.Unit, contract: v.Contract}).check(v.Value)
	}
}
