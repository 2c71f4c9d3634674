package syntax

func (p *parser) typeName() *Expr {
	p.enter()
	start := p.start()
	var name *Expr
	switch p.token {
	case Elementary:
		name = p.elementary()
	case kwMapping:
		name = p.mappingType()
	case kwFunction:
		name = p.functionType()
	case Ident:
		name = p.path()
	default:
		p.fail("a declaration")
		name = p.newExpr(BadExpr, start)
	}
	depth := p.depth - 1
	for p.token == LBracket {
		p.enter()
		name = p.indexOf(name)
	}
	p.depth = depth
	return name
}

func (p *parser) elementary() *Expr {
	start, word := p.start(), p.word()
	if p.next(); p.token == kwPayable && word == "address" {
		p.next()
		p.needs(V(5, 0))
	}
	name := p.newExpr(ElementaryType, start)
	name.Text = word
	return name
}

// path reads a name with any qualifiers, as in Library.Struct.
func (p *parser) path() *Expr {
	start, word := p.start(), p.name().Text
	path := p.newExpr(IdentExpr, start)
	path.Text = word
	depth := p.depth
	for p.token == Dot {
		p.enter()
		path = p.memberOf(path)
	}
	p.depth = depth
	return path
}

func (p *parser) mappingType() *Expr {
	start := p.start()
	p.next()
	p.expect(LParen)
	key := p.typeName()
	p.accept(Ident)
	p.expect(FatArrow)
	value := p.typeName()
	p.accept(Ident)
	p.expect(RParen)
	mapping := p.newExpr(MappingType, start)
	mapping.X, mapping.Y = key, value
	return mapping
}

func (p *parser) functionType() *Expr {
	start, visibility := p.start(), ""
	p.next()
	params, results := p.typeList(), p.newExpr(TupleExpr, start)
	// A second visibility, or public or private, belongs to the variable.
	for seen := false; ; p.next() {
		if !seen && (p.token == kwExternal || p.token == kwInternal) {
			if seen = true; p.token == kwExternal {
				visibility = "external"
			}
		} else if mutabilities[p.token] == Mutable {
			break
		}
	}
	if p.accept(kwReturns) {
		results = p.typeList()
	}
	function := p.newExpr(FunctionType, start)
	function.X, function.Y, function.Text = params, results, visibility
	return function
}

func (p *parser) typeList() *Expr {
	start := p.start()
	parameters := p.parameters()
	list := p.newExpr(TupleExpr, start)
	for _, parameter := range parameters {
		list.Args = append(list.Args, parameter.Type)
	}
	return list
}
