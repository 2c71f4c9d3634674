package syntax

func (p *parser) assembly(s *Stmt) {
	if p.accept(String); p.token == LParen { // the dialect, then flags such as ("memory-safe")
		p.arguments()
	}
	s.Kind, s.List = AssemblyStmt, p.yulBlock().List
}

func (p *parser) yulBlock() *Stmt { return p.blockOf((*parser).yulStatement) }

func (p *parser) yulStatement() *Stmt {
	p.enter()
	start := p.start()
	var s *Stmt
	if p.token == LBrace {
		s = p.yulBlock()
	} else {
		s = p.stmts.New()
		p.fillYulStatement(s)
		s.Span = p.from(start)
	}
	p.depth--
	return s
}

func (p *parser) fillYulStatement(s *Stmt) {
	switch {
	case p.acceptWord("let"):
		if s.Kind, s.Vars = DeclStmt, p.yulVariables(); p.accept(Define) {
			s.X = p.yulExpr()
		}
	case p.accept(kwIf):
		s.Kind, s.X = IfStmt, p.yulExpr()
		s.Body = p.yulBlock()
	case p.accept(kwFor):
		s.Kind, s.List = LoopStmt, p.yulBlock().List
		s.X = p.yulExpr()
		s.Else = p.yulBlock()
		s.Body = p.yulBlock()
	case p.acceptWord("switch"):
		p.yulSwitch(s)
	case p.token == kwFunction:
		s.Kind, s.Func = YulFunctionStmt, p.yulFunction()
	case p.accept(kwBreak):
		s.Kind = BreakStmt
	case p.accept(kwContinue):
		s.Kind = ContinueStmt
	case p.acceptWord("leave"):
		s.Kind = ReturnStmt
	case p.token.isWord() && p.peek(1) == Colon && p.peek(2) != Assign: // a jump label, before 0.5
		p.next()
		p.next()
	case p.token == Assign && p.peek(1) == Colon: // "=: x" takes the top of the stack, before 0.5
		top := p.leaf(BadExpr)
		p.next()
		s.Kind, s.X = ExprStmt, p.operation(AssignExpr, p.yulExpr(), Define, top)
	default:
		s.Kind, s.X = ExprStmt, p.yulAssignmentOrCall()
	}
}

func (p *parser) yulAssignmentOrCall() *Expr {
	e := p.yulExpr()
	if p.token == Comma {
		targets := []*Expr{e}
		for p.accept(Comma) {
			targets = append(targets, p.yulExpr())
		}
		e = p.newExpr(TupleExpr, e.Start)
		e.Args = targets
	}
	if p.token == Colon && p.peek(1) == Assign { // old compilers read ": =" as ":="
		p.next()
		p.token = Define
	}
	if p.accept(Define) {
		return p.operation(AssignExpr, e, Define, p.yulExpr())
	}
	return e
}

func (p *parser) yulSwitch(s *Stmt) {
	s.Kind, s.X = SwitchStmt, p.yulExpr()
	for p.at("case") || p.at("default") {
		start, clause := p.start(), p.stmts.New()
		if p.anyWord() == "case" {
			clause.X = p.yulExpr()
		}
		clause.Kind, clause.Body = ClauseStmt, p.yulBlock()
		clause.Span = p.from(start)
		s.List = append(s.List, clause)
	}
}

func (p *parser) yulFunction() *Function {
	start, function := p.start(), p.functions.New()
	p.next()
	function.Name = p.yulName()
	if p.expect(LParen); p.token != RParen {
		function.Params = p.yulVariables()
	}
	p.expect(RParen)
	if p.token == Sub && p.peek(1) == Greater { // old compilers read "- >" as "->"
		p.next()
		p.token = Arrow
	}
	if p.accept(Arrow) {
		function.Results = p.yulVariables()
	}
	function.Body = p.yulBlock()
	function.Span = p.from(start)
	return function
}

func (p *parser) yulVariables() []*Variable {
	mark := p.varList.open()
	for more := true; more; more = p.accept(Comma) {
		variable := p.newVariable()
		variable.Name = p.yulName()
		variable.Span = variable.Name.Span
		p.varList.push(variable)
	}
	return p.varList.close(mark)
}

func (p *parser) yulName() Name {
	start := p.start()
	for p.anyWord(); p.accept(Dot); {
		p.anyWord()
	}
	span := p.from(start)
	return Name{Span: span, Text: p.text[span.Start:span.End]}
}

func (p *parser) yulExpr() *Expr {
	switch p.token {
	case Number:
		return p.leaf(NumberExpr)
	case String:
		return p.leaf(StringExpr)
	case kwTrue, kwFalse:
		return p.leaf(BoolExpr)
	}
	name := p.yulName()
	kind, args := YulIdent, []*Expr(nil)
	if p.accept(LParen) {
		p.enter()
		kind, args = YulCall, p.commaSeparated(RParen, p.yulExpr)
		p.expect(RParen)
		p.depth--
	}
	e := p.newExpr(kind, name.Start)
	e.Text, e.Args = name.Text, args
	return e
}
