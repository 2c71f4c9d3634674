package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/slab"
	"github.com/assay-scan/assay/internal/source"
)

const (
	// MaxDepth bounds nesting, so that no later pass can exhaust its stack. solc stops at 1,200.
	MaxDepth = 2000
	// MaxTokens bounds a file, as its tree takes some hundred bytes a token. It allows about 500,000 lines.
	MaxTokens = 5_000_000
	maxErrors = 100
	// maxLookahead bounds, in tokens, the search for what tells two productions apart.
	maxLookahead = 512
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
	inExpr  bool

	flaws      []source.Span
	mistakes   int // counts errors, also past the last one kept
	afterBlock int // the index that follows the last block read

	sawPragma, sawOldSyntax bool
	groupedPowersLeft       bool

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

// ErrOverlong refuses a file past MaxTokens.
var ErrOverlong = fmt.Errorf("longer than the limit of %d million tokens", MaxTokens/1_000_000)

var lexemePool = sync.Pool{New: func() any { return new([]lexeme) }}

// Parse reads a file. It always returns a tree; what it could not read is in the tree's Errors.
func Parse(src *source.File) *File {
	buffer, _ := lexemePool.Get().(*[]lexeme)
	defer lexemePool.Put(buffer)
	var flaws []source.Span
	*buffer, flaws = lex(src.Text, (*buffer)[:0])
	if len(*buffer) > MaxTokens {
		*buffer = nil
		return &File{Source: src, Newest: Unbounded, Overlong: true, Errors: []Error{{Message: ErrOverlong.Error()}}}
	}

	read := func(version Version) *parser {
		p := &parser{file: &File{Source: src, Version: version, Newest: Unbounded}, text: src.Text, lexemes: *buffer, flaws: flaws}
		p.sourceUnit()
		return p
	}
	p := read(0)
	if p.groupedPowersLeft && p.file.Version >= V(8, 0) { // the version came to light too late
		p = read(p.file.Version)
	}
	p.file.DirectionMarks = directionMarks(src.Text)
	return p.file
}

func (p *parser) sourceUnit() {
	for p.seek(0); !p.endsInDocumentation() && p.token != EOF; {
		start := p.index
		if p.topLevel(); p.failed {
			p.skipDeclaration(start)
		}
	}
	p.settleVersion()
	p.reportFlaws()
}

// endsInDocumentation reports whether a "/**" that is never closed comes next, which 0.4 takes for the end of the file.
func (p *parser) endsInDocumentation() bool {
	for i, flaw := range p.flaws {
		isNext := p.only04() && p.lexemes[p.index-1].end <= flaw.Start && flaw.Start < p.start()
		if isNext && strings.HasPrefix(p.text[flaw.Start:], "/**") {
			p.flaws = p.flaws[:i]
			return true
		}
	}
	return false
}

func (p *parser) reportFlaws() {
	if len(p.flaws) == 0 {
		return
	}
	var errors []Error
	for _, flaw := range p.flaws {
		message := "this comment is never closed"
		if text := p.text[flaw.Start:flaw.End]; text[0] != '/' {
			message = "unexpected " + quoted(text)
		}
		errors = append(errors, Error{flaw.Start, message})
	}
	errors = append(errors, p.file.Errors...)
	slices.SortStableFunc(errors, func(a, b Error) int { return cmp.Compare(a.Offset, b.Offset) })
	p.file.Errors = errors[:min(len(errors), maxErrors)]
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
		p.tooDeep()
	}
}

func (p *parser) tooDeep() {
	if !p.failed {
		p.stop(fmt.Sprintf("code is nested more than %d levels deep", MaxDepth))
	}
}

func (p *parser) fail(expected string) {
	switch {
	case p.failed:
	case len(p.file.Errors) == maxErrors:
		p.stop("") // not kept, so not worth wording
	default:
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
	switch p.token {
	case EOF:
		return "the end of the file"
	case Illegal:
		return "a string that is never closed"
	}
	return quoted(p.word())
}

func quoted(word string) string {
	const longest = 24
	return fmt.Sprintf("%+q", word[:min(len(word), longest)])
}

func (p *parser) report(offset int32, message string) {
	p.mistakes++
	errors := p.file.Errors
	if len(errors) < maxErrors && (len(errors) == 0 || errors[len(errors)-1].Offset < offset) {
		p.file.Errors = append(p.file.Errors, Error{offset, message})
	}
}
