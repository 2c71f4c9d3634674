package syntax

import (
	"fmt"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/slab"
	"github.com/assay-scan/assay/internal/source"
)

const (
	// MaxDepth bounds nesting, so that no later pass can exhaust its stack. solc stops at 1,200.
	MaxDepth  = 2000
	maxErrors = 100
)

// parser reads by recursive descent. After an error it sees only EOF, so that every
// production returns at once, up to the nearest list of statements or members, which skips on.
type parser struct {
	file    *File
	text    string
	lexemes []lexeme
	index   int
	token   Token // lexemes[index].token, or EOF after an error
	failed  bool
	depth   int

	sawPragma, sawOldSyntax bool

	exprs     slab.Of[Expr]
	stmts     slab.Of[Stmt]
	variables slab.Of[Variable]
	functions slab.Of[Function]
	exprList  lists[*Expr]
	stmtList  lists[*Stmt]
	varList   lists[*Variable]
}

// lists builds nested lists on one stack, and gives each finished list exactly its size.
type lists[T any] struct {
	stack []T
	slab  slab.Of[T]
}

func (l *lists[T]) open() int   { return len(l.stack) }
func (l *lists[T]) push(item T) { l.stack = append(l.stack, item) }
func (l *lists[T]) close(mark int) []T {
	list := l.slab.Clone(l.stack[mark:])
	l.stack = l.stack[:mark]
	return list
}

var lexemePool = sync.Pool{New: func() any { return new([]lexeme) }}

// Parse reads a file. It always returns a tree; what it could not read is in the tree's Errors.
func Parse(src *source.File) *File {
	buffer, _ := lexemePool.Get().(*[]lexeme)
	defer lexemePool.Put(buffer)
	*buffer = lex(src.Text, (*buffer)[:0])

	p := &parser{file: &File{Source: src, DirectionMarks: directionMarks(src.Text)}, text: src.Text, lexemes: *buffer}
	p.seek(0)
	for p.token != EOF {
		start := p.index
		p.topLevel()
		if p.failed {
			p.skipDeclaration(start)
		}
	}
	p.settleVersion()
	return p.file
}

func (p *parser) seek(index int) {
	p.index, p.token, p.failed = index, p.lexemes[index].token, false
}

func (p *parser) next() {
	if p.token != EOF {
		p.index++
		p.token = p.lexemes[p.index].token
	}
}

func (p *parser) peek(distance int) Token {
	return p.lexemes[min(p.index+distance, len(p.lexemes)-1)].token
}

func (p *parser) start() int32 { return p.lexemes[p.index].start }

// from returns the span from start to the end of the last token read.
func (p *parser) from(start int32) source.Span {
	return source.Span{Start: start, End: max(start, p.lexemes[max(p.index-1, 0)].end)}
}

func (p *parser) word() string {
	at := p.lexemes[p.index]
	return p.text[at.start:at.end]
}

func (p *parser) at(word string) bool { return p.token == Ident && p.word() == word }

func (p *parser) accept(token Token) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) acceptWord(word string) bool { return p.at(word) && p.accept(Ident) }

func (p *parser) expect(token Token) {
	if !p.accept(token) {
		p.fail("'" + spelling[token] + "'")
	}
}

// semicolon reports one that is missing at the end of a line, and reads on as if it were there.
func (p *parser) semicolon() {
	if p.accept(Semicolon) || p.failed {
		return
	}
	end := p.lexemes[p.index-1].end
	if p.token == RBrace || strings.Contains(p.text[end:p.start()], "\n") {
		p.report(end, "expected ';'")
		return
	}
	p.fail("';'")
}

func (p *parser) name() Name {
	name := Name{Span: source.Span{Start: p.start(), End: p.lexemes[p.index].end}, Text: p.word()}
	// These became keywords during 0.4.
	if p.token != Ident && p.token != kwView && p.token != kwPure && p.token != kwInterface {
		p.fail("a name")
		return Name{Span: name.Span}
	}
	p.next()
	return name
}

// anyWord reads a member's or an assembly name, where keywords are legal.
func (p *parser) anyWord() string {
	word := p.word()
	if !p.token.isWord() {
		p.fail("a name")
	}
	p.next()
	return word
}

// enter counts one level of nesting; the caller restores depth.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		p.stop(fmt.Sprintf("code is nested more than %d levels deep", MaxDepth))
	}
}

func (p *parser) fail(expected string) {
	if !p.failed {
		p.stop("expected " + expected + ", found " + p.found())
	}
}

func (p *parser) stop(message string) {
	if !p.failed {
		p.report(p.start(), message)
		p.failed, p.token = true, EOF
	}
}

func (p *parser) found() string {
	const longest = 24
	word := p.word()
	switch {
	case p.token == EOF:
		return "the end of the file"
	case p.token == Illegal && strings.HasPrefix(word, "/*"):
		return "a comment that is never closed"
	case p.token == Illegal && strings.ContainsAny(word, `"'`):
		return "a string that is never closed"
	}
	return fmt.Sprintf("%+q", word[:min(len(word), longest)])
}

func (p *parser) report(offset int32, message string) {
	errors := p.file.Errors
	if len(errors) < maxErrors && (len(errors) == 0 || errors[len(errors)-1].Offset < offset) {
		p.file.Errors = append(errors, Error{offset, message})
	}
}
