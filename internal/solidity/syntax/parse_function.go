package syntax

var visibilities = [256]Visibility{kwPublic: Public, kwExternal: External, kwInternal: Internal, kwPrivate: Private}

var mutabilities = [256]Mutability{kwPayable: Payable, kwView: View, kwConstant: View, kwPure: Pure}

func (p *parser) functionKind() (FunctionKind, bool) {
	switch p.token {
	case kwFunction:
		if p.peek(1) != LParen {
			return PlainFunction, true
		}
		return Fallback, !p.isFunctionTypedVariable()
	case kwModifier:
		return Modifier, true
	case kwEvent:
		return Event, true
	case Ident:
		switch word, next := p.word(), p.peek(1); {
		case next == LParen && word == "constructor":
			p.needs(V(4, 22))
			return Constructor, true
		case next == LParen && word == "fallback":
			p.needs(V(6, 0))
			return Fallback, true
		case next == LParen && word == "receive":
			p.needs(V(6, 0))
			return Receive, true
		case next == Ident && word == "error" && p.peek(2) == LParen:
			p.needs(V(8, 4))
			return ErrorDecl, true
		}
	}
	return PlainFunction, false
}

// isFunctionTypedVariable tells "function (uint) external f;" from an old fallback function.
func (p *parser) isFunctionTypedVariable() bool {
	for distance := 1; distance < maxLookahead; distance++ {
		switch p.peek(distance) {
		case Assign:
			return true
		case Semicolon:
			return p.peek(distance-1) == Ident
		case LBrace, EOF:
			return false
		}
	}
	return false
}

func (p *parser) function(kind FunctionKind, contractName string) *Function {
	start, function := p.start(), p.functions.New()
	function.Kind = kind
	function.Name = Name{Text: p.word()}
	unnamed := p.token == kwFunction && kind == Fallback
	p.next()
	function.Name.Span = p.from(start)
	switch {
	case unnamed:
		function.Name.Text, p.sawOldSyntax = "fallback", true
	case kind != Constructor && kind != Fallback && kind != Receive:
		if function.Name = p.name(); p.failed {
			return function
		}
		if kind == PlainFunction && function.Name.Text == contractName {
			function.Kind, p.sawOldSyntax = Constructor, true
		}
	}
	mistakes := p.mistakes
	if kind != Modifier || p.token == LParen {
		function.Params = p.parameters()
	}
	for p.functionAttribute(function) {
	}
	if contractName != "" {
		p.noteEra(function)
	}
	if p.token != LBrace {
		p.semicolon()
	}
	if p.failed {
		p.skipTo(LBrace)
		p.accept(Semicolon)
	}
	if p.token == LBrace && p.lexemes[p.index-1].token != Semicolon {
		function.Body = p.block()
	}
	function.Broken = p.mistakes > mistakes
	function.Span = p.from(start)
	return function
}

// noteEra dates a file by the visibilities and data locations that 0.5 made compulsory, and the one that 0.7 dropped.
func (p *parser) noteEra(function *Function) {
	switch function.Kind {
	case Constructor:
		p.sawOldSyntax = p.sawOldSyntax || function.Visibility != DefaultVisibility
	case PlainFunction:
		p.sawOldSyntax = p.sawOldSyntax || function.Visibility == DefaultVisibility
		for _, param := range function.Params {
			needsLocation := param.Type.Kind == IndexExpr || param.Type.Text == "string" || param.Type.Text == "bytes"
			p.sawOldSyntax = p.sawOldSyntax || needsLocation && param.Location == DefaultLocation && param.Name.Text != "calldata"
		}
	}
}

func (p *parser) functionAttribute(function *Function) bool {
	switch {
	case visibilities[p.token] != DefaultVisibility:
		function.Visibility = visibilities[p.token]
		p.next()
	case mutabilities[p.token] != Mutable:
		p.sawOldSyntax = p.sawOldSyntax || p.token == kwConstant
		function.Mutability = mutabilities[p.token]
		p.next()
	case p.accept(kwReturns):
		function.Results = p.parameters()
	case p.acceptNewWord("virtual", V(6, 0)), p.override(), p.acceptWord("anonymous"):
	case p.token == Ident && function.Kind != Event && function.Kind != ErrorDecl:
		if modifier := p.invocation(); !p.failed {
			function.Modifiers = append(function.Modifiers, modifier)
		}
	default:
		return false
	}
	return true
}

func (p *parser) parameters() []*Variable {
	mark := p.varList.open()
	p.expect(LParen)
	for more := p.token != RParen; more; more = p.accept(Comma) && p.token != RParen {
		if parameter := p.parameter(); !p.failed {
			p.varList.push(parameter)
		}
	}
	p.expect(RParen)
	return p.varList.close(mark)
}

func (p *parser) parameter() *Variable { return p.variableOf(p.typeName()) }

// variableOf reads the location and the name, both optional, that follow a type.
func (p *parser) variableOf(typeName *Expr) *Variable {
	variable := p.newVariable()
	variable.Type = typeName
	switch {
	case p.accept(kwMemory):
		variable.Location = Memory
	case p.accept(kwStorage):
		variable.Location = Storage
	case p.accept(kwIndexed):
	case p.at("calldata") && (p.peek(1) == Ident || p.file.Version >= V(5, 0)):
		variable.Location = Calldata
		p.next()
		p.needs(V(5, 0))
	}
	if p.token == Ident {
		variable.Name = p.name()
	}
	variable.Span = p.from(typeName.Start)
	return variable
}
