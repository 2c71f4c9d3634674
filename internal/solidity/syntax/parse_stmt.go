package syntax

func (p *parser) block() *Stmt { return p.blockOf((*parser).statement) }

// blockOf keeps every statement that it can read, and skips the others.
func (p *parser) blockOf(statement func(*parser) *Stmt) *Stmt {
	block := p.stmts.New()
	block.Start = p.start()
	if p.expect(LBrace); p.failed {
		return block
	}
	mark, depth := p.stmtList.open(), p.depth
	for !p.accept(RBrace) {
		start := p.index
		stmt := statement(p)
		if !p.failed {
			p.stmtList.push(stmt)
			continue
		}
		p.depth = depth
		failedAt := p.index
		if p.seek(start); p.token == EOF || p.startsMember() && failedAt == start {
			break
		}
		p.index = failedAt
		p.skipStatement(start)
	}
	block.List, block.Span, p.afterBlock = p.stmtList.close(mark), p.from(block.Start), p.index
	return block
}

func (p *parser) statement() *Stmt {
	if p.startsMember() || p.token == EOF {
		p.fail("'}'")
		return p.stmts.New()
	}
	p.enter()
	var stmt *Stmt
	if p.token == LBrace {
		stmt = p.block()
	} else {
		start := p.start()
		stmt = p.stmts.New()
		p.fillStatement(stmt)
		stmt.Span = p.from(start)
	}
	p.depth--
	return stmt
}

func (p *parser) fillStatement(s *Stmt) {
	switch {
	case p.accept(kwIf):
		s.Kind, s.X = IfStmt, p.condition()
		if s.Body = p.statement(); p.accept(kwElse) {
			s.Else = p.statement()
		}
	case p.accept(kwWhile):
		s.Kind, s.X = LoopStmt, p.condition()
		s.Body = p.statement()
	case p.accept(kwFor):
		p.forLoop(s)
	case p.accept(kwDo):
		s.Kind, s.Body = DoStmt, p.statement()
		p.expect(kwWhile)
		s.X = p.condition()
		p.semicolon()
	case p.accept(kwReturn):
		if s.Kind = ReturnStmt; p.token != Semicolon {
			s.X = p.expr()
		}
		p.semicolon()
	case p.accept(kwBreak):
		s.Kind = BreakStmt
		p.semicolon()
	case p.accept(kwContinue):
		s.Kind = ContinueStmt
		p.semicolon()
	case p.accept(kwAssembly):
		p.assembly(s)
	case p.token == Ident && p.softKeywordStatement(s):
	default:
		p.simpleStatement(s)
		p.semicolon()
	}
}

// softKeywordStatement reads a statement that starts with a word that is a legal name elsewhere.
func (p *parser) softKeywordStatement(s *Stmt) bool {
	switch word, next := p.word(), p.peek(1); {
	case word == "_" && (next == Semicolon || next == RBrace):
		s.Kind = PlaceholderStmt
		p.next()
		p.accept(Semicolon) // optional before 0.4
		return true
	case word == "unchecked" && next == LBrace:
		p.next()
		s.Kind, s.List = UncheckedStmt, p.block().List
		p.needs(V(8, 0))
		return true
	case word == "try" && (next.isWord() || next == LParen):
		p.try(s)
		p.needs(V(6, 0))
		return true
	case word == "throw" && next == Semicolon:
		s.Kind, p.sawOldSyntax = RevertStmt, true
		p.next()
	case word == "emit" && next == Ident:
		p.next()
		s.Kind, s.X = EmitStmt, p.expr()
		p.needs(V(4, 21))
	case word == "revert" && next == Ident:
		p.next()
		s.Kind, s.X = RevertStmt, p.expr()
		p.needs(V(8, 4))
	default:
		return false
	}
	p.semicolon()
	return true
}

func (p *parser) condition() *Expr {
	p.expect(LParen)
	e := p.expr()
	p.expect(RParen)
	return e
}

func (p *parser) forLoop(s *Stmt) {
	part := func() *Stmt {
		start, stmt := p.start(), p.stmts.New()
		p.simpleStatement(stmt)
		stmt.Span = p.from(start)
		return stmt
	}
	s.Kind = LoopStmt
	if p.expect(LParen); p.token != Semicolon {
		s.List = []*Stmt{part()}
	}
	if p.expect(Semicolon); p.token != Semicolon {
		s.X = p.expr()
	}
	if p.expect(Semicolon); p.token != RParen {
		s.Else = part()
	}
	p.expect(RParen)
	s.Body = p.statement()
}

func (p *parser) try(s *Stmt) {
	p.next()
	s.Kind, s.X = TryStmt, p.expr()
	p.accept(kwReturns)
	for more := true; more; more = p.acceptWord("catch") {
		start, clause := p.start(), p.stmts.New()
		if p.accept(Ident); p.token == LParen {
			clause.Vars = p.parameters()
		}
		clause.Kind, clause.Body = ClauseStmt, p.block()
		clause.Span = p.from(start)
		s.List = append(s.List, clause)
	}
}

// simpleStatement reads a declaration or an expression, without its semicolon.
func (p *parser) simpleStatement(s *Stmt) {
	mark := p.varList.open()
	switch {
	case p.accept(kwVar):
		p.sawOldSyntax = true
		if p.token == LParen {
			p.variableTuple(p.untypedVariable)
		} else {
			p.varList.push(p.untypedVariable())
		}
	case p.token == LParen && p.startsVariableTuple():
		p.variableTuple(p.parameter)
	case p.token == kwMapping, p.token == kwFunction:
		p.varList.push(p.parameter())
	default:
		e := p.expr()
		if !p.atVariableName() || !isTypeName(e) {
			s.Kind, s.X = ExprStmt, e
			return
		}
		p.varList.push(p.variableOf(e))
	}
	s.Kind, s.Vars = DeclStmt, p.varList.close(mark)
	if p.accept(Assign) {
		s.X = p.expr()
	}
}

func (p *parser) atVariableName() bool {
	return p.token == Ident || p.token == kwMemory || p.token == kwStorage
}

func isTypeName(e *Expr) bool {
	for e.Kind == IndexExpr || e.Kind == MemberExpr {
		e = e.X
	}
	return e.Kind == IdentExpr || e.Kind == ElementaryType
}

// startsVariableTuple tells "(uint a, ) = ..." from "(a, b[0]) = ..." by the first element.
func (p *parser) startsVariableTuple() bool {
	distance := 1
	for p.peek(distance) == Comma && distance < maxLookahead {
		distance++
	}
	switch p.peek(distance) {
	case kwMapping, kwFunction:
		return true
	case Ident, Elementary:
	default:
		return false
	}
	for brackets := 0; ; {
		distance++
		switch token := p.peek(distance); {
		case token == LBracket:
			brackets++
		case token == RBracket:
			brackets--
		case token == EOF || token == Semicolon || distance > maxLookahead:
			return false
		case brackets > 0:
		case token == Dot:
			distance++
		default:
			return token == Ident || token == kwMemory || token == kwStorage || token == kwPayable
		}
	}
}

func (p *parser) variableTuple(variable func() *Variable) {
	p.next()
	for more := true; more; more = p.accept(Comma) {
		if p.token == Comma || p.token == RParen {
			p.varList.push(nil)
		} else {
			p.varList.push(variable())
		}
	}
	p.expect(RParen)
}
