package syntax

import "slices"

// newExpr makes a node that runs from start to the last token read.
func (p *parser) newExpr(kind ExprKind, start int32) *Expr {
	e := p.exprs.New()
	e.Kind, e.Span, e.ID = kind, p.from(start), int32(p.file.ExprCount)
	p.file.ExprCount++
	return e
}

func (p *parser) leaf(kind ExprKind) *Expr {
	start, word := p.start(), p.word()
	p.next()
	e := p.newExpr(kind, start)
	e.Text = word
	return e
}

func (p *parser) operation(kind ExprKind, x *Expr, op Token, y *Expr) *Expr {
	e := p.newExpr(kind, x.Start)
	e.X, e.Op, e.Y = x, op, y
	return e
}

// expr reads an expression. Descent alone does not bound its height, since an operator or a
// call is stacked on an operand that is already read; so a large one is measured.
func (p *parser) expr() *Expr {
	if p.inExpr {
		return p.assignment()
	}
	first := p.file.ExprCount
	p.inExpr = true
	e := p.assignment()
	p.inExpr = false
	if room := MaxDepth - p.depth; p.file.ExprCount-first > room && e.tallerThan(room) {
		p.tooDeep()
		return p.newExpr(BadExpr, e.Start)
	}
	return e
}

func (e *Expr) tallerThan(height int) bool {
	return e != nil && (height <= 0 || e.X.tallerThan(height-1) || e.Y.tallerThan(height-1) ||
		slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.tallerThan(height - 1) }))
}

func (p *parser) assignment() *Expr {
	p.enter()
	e := p.binary(1)
	switch op := p.token; {
	case op == Assign || op.Compound() != EOF:
		p.next()
		e = p.operation(AssignExpr, e, op, p.expr())
	case op == Question:
		p.next()
		mark := p.exprList.open()
		p.exprList.push(p.expr())
		p.expect(Colon)
		p.exprList.push(p.expr())
		e = p.operation(CondExpr, e, EOF, nil)
		e.Args = p.exprList.close(mark)
	}
	p.depth--
	return e
}

func (p *parser) binary(weakest uint8) *Expr {
	depth := p.depth
	e := p.unary()
	p.depth = depth
	for precedence[p.token] >= weakest {
		op, tighter := p.token, precedence[p.token]+1
		if op == Pow && p.file.Version >= V(8, 0) {
			tighter-- // 0.8 made exponentiation group to the right
		} else if op == Pow && e.Kind == BinaryExpr {
			p.groupedPowersLeft = true
		}
		p.next()
		p.enter()
		e = p.operation(BinaryExpr, e, op, p.binary(tighter))
		p.depth = depth
	}
	return e
}

func (p *parser) unary() *Expr {
	switch op := p.token; op {
	case Not, BitNot, Sub, Add, Inc, Dec, Delete:
		start := p.start()
		p.next()
		p.enter()
		operand := p.unary()
		e := p.newExpr(UnaryExpr, start)
		e.Op, e.X = op, operand
		return e
	}
	e := p.primary()
	for {
		switch op := p.token; op {
		case Dot:
			e = p.memberOf(e)
		case LBracket:
			e = p.indexOf(e)
		case LParen:
			args := p.arguments()
			e = p.operation(CallExpr, e, EOF, nil)
			e.Args = args
		case LBrace:
			if p.peek(1) != Ident || p.peek(2) != Colon { // the block of a try
				return e
			}
			options := p.namedArguments()
			e = p.operation(OptionsExpr, e, EOF, nil)
			e.Args = options
			p.needs(V(6, 2))
		case Inc, Dec:
			p.next()
			return p.operation(PostfixExpr, e, op, nil)
		default:
			return e
		}
	}
}

func (p *parser) memberOf(x *Expr) *Expr {
	p.next()
	word := p.anyWord()
	e := p.operation(MemberExpr, x, EOF, nil)
	e.Text = word
	return e
}

func (p *parser) indexOf(x *Expr) *Expr {
	var low, high *Expr
	if p.next(); p.token != RBracket && p.token != Colon {
		low = p.expr()
	}
	if !p.accept(Colon) {
		p.expect(RBracket)
		return p.operation(IndexExpr, x, EOF, low)
	}
	if p.token != RBracket {
		high = p.expr()
	}
	p.expect(RBracket)
	e := p.operation(SliceExpr, x, EOF, nil)
	e.Args = []*Expr{low, high}
	return e
}

func (p *parser) arguments() (args []*Expr) {
	if p.next(); p.token == LBrace {
		args = p.namedArguments()
	} else {
		args = p.commaSeparated(RParen, p.expr)
	}
	p.expect(RParen)
	return args
}

func (p *parser) commaSeparated(closer Token, item func() *Expr) []*Expr {
	mark := p.exprList.open()
	for more := p.token != closer; more; more = p.accept(Comma) && p.token != closer {
		p.exprList.push(item())
	}
	return p.exprList.close(mark)
}

func (p *parser) namedArguments() []*Expr {
	p.next()
	args := p.commaSeparated(RBrace, func() *Expr {
		name := p.name()
		p.expect(Colon)
		value := p.expr()
		e := p.newExpr(NamedExpr, name.Start)
		e.Text, e.X = name.Text, value
		return e
	})
	p.expect(RBrace)
	return args
}

func (p *parser) primary() *Expr {
	start := p.start()
	switch p.token {
	case Ident, kwView, kwPure:
		return p.leaf(IdentExpr)
	case Elementary:
		return p.elementary()
	case kwPayable:
		p.needs(V(6, 0))
		return p.leaf(ElementaryType)
	case kwTrue, kwFalse:
		return p.leaf(BoolExpr)
	case Number:
		return p.number()
	case String:
		for p.accept(String) {
		}
		e := p.newExpr(StringExpr, start)
		e.Text = p.text[e.Start:e.End]
		return e
	case LParen:
		return p.tuple()
	case LBracket:
		p.next()
		elements := p.commaSeparated(RBracket, p.expr)
		p.expect(RBracket)
		e := p.newExpr(ArrayExpr, start)
		e.Args = elements
		return e
	case kwNew:
		p.next()
		created := p.typeName()
		e := p.newExpr(NewExpr, start)
		e.X = created
		return e
	}
	p.fail("an expression")
	return p.newExpr(BadExpr, start)
}

func (p *parser) number() *Expr {
	e := p.leaf(NumberExpr)
	if p.token == Ident && unitSize(p.word()) != 0 {
		e.X = p.leaf(IdentExpr)
		e.End = e.X.End
	}
	return e
}

func (p *parser) tuple() *Expr {
	start, mark := p.start(), p.exprList.open()
	p.next()
	for more := p.token != RParen; more; more = p.accept(Comma) {
		var element *Expr
		if p.token != Comma && p.token != RParen {
			element = p.expr()
		}
		p.exprList.push(element)
	}
	p.expect(RParen)
	e := p.newExpr(TupleExpr, start)
	e.Args = p.exprList.close(mark)
	return e
}
