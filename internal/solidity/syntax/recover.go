package syntax

// startsUnit reports whether the current token can only begin a top-level declaration.
func (p *parser) startsUnit() bool {
	switch p.token {
	case kwContract, kwLibrary, kwInterface:
		return p.peek(1) == Ident
	case kwPragma, kwImport:
		return true
	case Ident:
		return p.peek(1) == kwContract && p.word() == "abstract"
	}
	return false
}

// startsMember reports whether the current token can only begin a declaration, never a statement.
// A block that meets one has lost its closing brace.
func (p *parser) startsMember() bool {
	switch p.token {
	case kwFunction:
		return p.peek(1) == Ident
	case kwModifier, kwEvent, kwStruct, kwEnum, kwUsing:
		return true
	}
	return p.startsUnit()
}

// skipStatement moves past the statement or member that began at start and failed.
func (p *parser) skipStatement(start int) {
	failedAt := p.index
	p.seek(max(start, p.afterBlock)) // passing again over each block of a deep nest would take quadratic time
	for braces := 0; p.token != EOF; p.next() {
		if p.index > start && p.index >= failedAt && p.startsMember() {
			return
		}
		switch p.token {
		case LBrace:
			braces++
		case RBrace:
			if braces == 0 && p.index > start {
				return
			}
			if braces--; braces <= 0 && p.index >= failedAt && p.peek(1) != RParen && p.peek(1) != LParen && p.peek(1) != kwElse {
				p.next()
				return
			}
		case Semicolon, Illegal: // an unclosed string has swallowed the semicolon
			if braces == 0 && p.index >= failedAt {
				p.next()
				return
			}
		}
	}
}

// skipDeclaration moves to the next thing that a file can begin with.
func (p *parser) skipDeclaration(start int) {
	p.seek(max(p.index, start+1))
	for braces := 0; p.token != EOF && !p.startsUnit(); p.next() {
		switch {
		case p.token == LBrace:
			braces++
		case p.token == RBrace:
			braces--
		case braces <= 0 && p.startsMember():
			return
		}
	}
}

// skipTo passes over a damaged heading to its body, which is still worth reading.
func (p *parser) skipTo(body Token) {
	for p.seek(p.index); p.token != body && p.token != Semicolon && p.token != RBrace && p.token != EOF && !p.startsMember(); {
		p.next()
	}
}

// reopens reports whether the '}' just read closed its contract too early, as a stray brace does:
// more code follows, and then a '}' that nothing opened.
func (p *parser) reopens() bool {
	resume := p.index
	defer p.seek(resume)
	for braces := 0; p.token != EOF && !p.startsUnit(); p.next() {
		switch p.token {
		case LBrace:
			braces++
		case RBrace:
			if braces--; braces < 0 {
				return p.index > resume
			}
		}
	}
	return false
}
