package syntax

func (p *parser) topLevel() {
	p.depth = 0
	switch {
	case p.token == kwPragma:
		p.pragma()
	case p.token == kwImport:
		p.importDirective()
	case p.startsUnit():
		p.contract()
	default:
		p.member(&p.file.Members, "")
	}
}

func (p *parser) pragma() {
	p.next()
	isVersion := p.acceptWord("solidity")
	start := p.start()
	for p.token != Semicolon && p.token != EOF && !p.startsUnit() {
		p.next()
	}
	if span := p.from(start); isVersion {
		oldest, bound := allowed(p.text[span.Start:span.End])
		p.sawPragma, p.file.Newest = true, min(p.file.Newest, bound-1)
		p.needs(oldest)
	}
	p.semicolon()
}

func (p *parser) importDirective() {
	start, directive := p.start(), &Import{}
	p.next()
	switch {
	case p.accept(Mul):
		p.expect(kwAs)
		directive.Alias = p.name().Text
		p.acceptWord("from")
	case p.accept(LBrace):
		for more := true; more; more = p.accept(Comma) {
			symbol := ImportedSymbol{Name: p.name().Text}
			if symbol.Alias = symbol.Name; p.accept(kwAs) {
				symbol.Alias = p.name().Text
			}
			directive.Symbols = append(directive.Symbols, symbol)
		}
		p.expect(RBrace)
		p.acceptWord("from")
	}
	path := p.word()
	if p.token != String || !isQuote(path[0]) {
		p.fail("a path in quotes")
		return
	}
	p.next()
	directive.Path = path[1 : len(path)-1]
	if p.accept(kwAs) {
		directive.Alias = p.name().Text
	}
	p.semicolon()
	directive.Span = p.from(start)
	p.file.Imports = append(p.file.Imports, directive)
}

func (p *parser) contract() {
	start, contract := p.start(), &Contract{}
	switch {
	case p.acceptWord("abstract"):
		contract.Kind = AbstractContract
		p.needs(V(6, 0))
	case p.token == kwInterface:
		contract.Kind = Interface
	case p.token == kwLibrary:
		contract.Kind = Library
	}
	p.next()
	contract.Name = p.name()
	p.contractHeading(contract)
	if p.token != LBrace {
		p.fail("'{'")
		p.skipTo(LBrace)
	}
	p.accept(LBrace)
	for p.contractBody(contract); p.reopens(); p.contractBody(contract) {
		p.report(p.lexemes[p.index-1].start, "this '}' closes the contract before its last members")
		// If code lay between the last function and the brace, it was that function's.
		if last := len(contract.Functions) - 1; last >= 0 && contract.Functions[last].End != p.lexemes[p.index-2].end {
			contract.Functions[last].Broken = true
		}
	}
	contract.Span = p.from(start)
	p.file.Contracts = append(p.file.Contracts, contract)
}

func (p *parser) contractHeading(contract *Contract) {
	for {
		switch {
		case p.accept(kwIs):
			for more := true; more; more = p.accept(Comma) {
				if base := p.invocation(); !p.failed {
					contract.Bases = append(contract.Bases, base)
				}
			}
		case p.acceptWord("layout"):
			p.acceptWord("at")
			contract.Layout = p.expr()
			p.needs(V(8, 29))
		default:
			return
		}
	}
}

func (p *parser) contractBody(contract *Contract) {
	for !p.accept(RBrace) {
		if p.token == EOF || p.startsUnit() {
			p.report(p.start(), "expected '}' to close "+contract.Name.Text+", found "+p.found())
			return
		}
		start := p.index
		p.depth = 0
		if p.member(&contract.Members, contract.Name.Text); p.failed {
			p.skipStatement(start)
		}
	}
}

func (p *parser) invocation() *Invocation {
	start := p.start()
	invocation := &Invocation{Target: p.path()}
	if p.token == LParen {
		invocation.Args = p.arguments()
	}
	invocation.Span = p.from(start)
	return invocation
}

func (p *parser) member(into *Members, contractName string) {
	if kind, ok := p.functionKind(); ok {
		if function := p.function(kind, contractName); !p.failed {
			into.Functions = append(into.Functions, function)
		}
		return
	}
	switch {
	case p.token == kwUsing:
		if using := p.using(); !p.failed {
			into.Usings = append(into.Usings, using)
		}
	case p.token == kwStruct, p.token == kwEnum, p.peek(2) == kwIs && p.at("type"):
		if decl := p.typeDecl(); decl.Name.Text != "" { // a damaged type still has its name
			into.Types = append(into.Types, decl)
		}
	default:
		// A variable whose value is damaged still has its name and its place in storage.
		if variable := p.stateVariable(); variable.Name.Text != "" {
			into.Variables = append(into.Variables, variable)
		}
	}
}

func (p *parser) stateVariable() *Variable {
	start, variable := p.start(), p.newVariable()
	variable.Type = p.typeName()
	for p.variableAttribute(variable) {
	}
	variable.Name = p.name()
	if p.accept(Assign) {
		if variable.Value = p.expr(); p.failed {
			variable.Value = p.newExpr(BadExpr, start)
		}
	}
	variable.Span = p.from(start)
	p.semicolon()
	return variable
}

func (p *parser) variableAttribute(variable *Variable) bool {
	isName := p.peek(1) == Semicolon || p.peek(1) == Assign
	switch {
	case visibilities[p.token] != DefaultVisibility:
		variable.Visibility = visibilities[p.token]
	case p.token == kwConstant:
		variable.Mutability = Constant
	case isName:
		return false
	case p.at("immutable"):
		variable.Mutability = Immutable
		p.needs(V(6, 5))
	case p.at("transient"):
		variable.Location = Transient
		p.needs(V(8, 27))
	default:
		return p.override()
	}
	p.next()
	return true
}

// override skips a specifier that only the compiler's checks need.
func (p *parser) override() bool {
	if !p.acceptNewWord("override", V(6, 0)) {
		return false
	}
	if p.token == LParen {
		p.arguments()
	}
	return true
}

func (p *parser) typeDecl() *TypeDecl {
	start, keyword := p.start(), p.token
	p.next()
	decl := &TypeDecl{Name: p.name()}
	mark := p.varList.open()
	switch keyword {
	case kwStruct:
		for p.expect(LBrace); p.token != RBrace && p.token != EOF; p.semicolon() {
			if field := p.parameter(); !p.failed {
				p.varList.push(field)
			}
		}
		p.expect(RBrace)
	case kwEnum:
		decl.Kind = EnumDecl
		p.expect(LBrace)
		for more := p.token != RBrace; more; more = p.accept(Comma) {
			p.varList.push(p.untypedVariable())
		}
		p.expect(RBrace)
	default:
		decl.Kind = ValueTypeDecl
		p.expect(kwIs)
		decl.Underlying = p.typeName()
		p.semicolon()
		p.needs(V(8, 8))
	}
	decl.Fields, decl.Span = p.varList.close(mark), p.from(start)
	return decl
}

func (p *parser) newVariable() *Variable {
	variable := p.variables.New()
	variable.ID = int32(p.file.VariableCount)
	p.file.VariableCount++
	return variable
}

func (p *parser) untypedVariable() *Variable {
	variable := p.newVariable()
	variable.Name = p.name()
	variable.Span = variable.Name.Span
	return variable
}

func (p *parser) using() *Using {
	start, using := p.start(), &Using{}
	p.next()
	braced := p.accept(LBrace)
	for more := true; more; more = braced && p.accept(Comma) {
		item := UsingItem{Target: p.path()}
		if p.accept(kwAs) {
			item.Operator = p.token
			p.next()
		}
		using.Items = append(using.Items, item)
	}
	if braced {
		p.expect(RBrace)
	}
	if p.expect(kwFor); !p.accept(Mul) {
		using.For = p.typeName()
	}
	using.Global = p.acceptWord("global")
	p.semicolon()
	using.Span = p.from(start)
	return using
}
