package syntax

import (
	"iter"
	"strings"

	"github.com/assay-scan/assay/internal/source"
)

type lexeme struct {
	start, end int32
	token      Token
}

var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c == '$' || isDigit(byte(c)) || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

var punctuation = [256]Token{
	'(': LParen, ')': RParen, '[': LBracket, ']': RBracket, '{': LBrace, '}': RBrace,
	';': Semicolon, ',': Comma, '?': Question, '~': BitNot,
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// lex appends the tokens of text to into, ending with EOF. It passes over flaws, which are
// characters that the language lacks and comments that are never closed, and returns the first few.
// It stops past MaxTokens.
func lex(text string, into []lexeme) (lexemes []lexeme, flaws []source.Span) {
	comments := comments{text: text}
	for at := 0; at < len(text) && len(into) <= MaxTokens; {
		c := text[at]
		if c <= ' ' {
			at++
			continue
		}
		start, token := at, punctuation[c]
		switch {
		case token != EOF:
			at++
		case isDigit(c), c == '.' && at+1 < len(text) && isDigit(text[at+1]):
			at, token = endOfNumber(text, at), Number
		case inWord[c]:
			at = endOfWord(text, at)
			word := text[start:at]
			if at < len(text) && isQuote(text[at]) && (word == "hex" || word == "unicode") {
				at, token = endOfString(text, at)
			} else {
				token = classifyWord(word)
			}
		case isQuote(c):
			at, token = endOfString(text, at)
		case c == '/' && startsComment(text, at):
			var closed bool
			if at, closed = comments.end(at); closed {
				continue
			}
			token = flaw
		case c >= 0x80:
			for at < len(text) && text[at] >= 0x80 {
				at++
			}
			token = flaw
		default:
			var width int
			token, width = operator(text[at:])
			at += width
		}
		if token != flaw {
			into = append(into, lexeme{int32(start), int32(at), token})
		} else if len(flaws) < maxErrors {
			flaws = append(flaws, source.Span{Start: int32(start), End: int32(at)})
		}
	}
	return append(into, lexeme{int32(len(text)), int32(len(text)), EOF}), flaws
}

// Tokens yields the place of each token of text. Comments and white space lie between them.
func Tokens(text string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		lexemes, _ := lex(text, nil)
		for _, at := range lexemes[:len(lexemes)-1] {
			if !yield(source.Span{Start: at.start, End: at.end}) {
				return
			}
		}
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func endOfWord(text string, at int) int {
	for at < len(text) && inWord[text[at]] {
		at++
	}
	return at
}

func endOfNumber(text string, at int) int {
	if strings.HasPrefix(text[at:], "0x") || strings.HasPrefix(text[at:], "0X") {
		return endOfWord(text, at)
	}
	digits := func() {
		for at < len(text) && (isDigit(text[at]) || text[at] == '_') {
			at++
		}
	}
	digits()
	// Before 0.5 a number could end in its point, as in "1. ether".
	if at < len(text) && text[at] == '.' && (at+1 == len(text) || isDigit(text[at+1]) || !inWord[text[at+1]]) {
		at++
		digits()
	}
	if at+1 < len(text) && text[at]|0x20 == 'e' && (isDigit(text[at+1]) || text[at+1] == '-') {
		at += 2
		digits()
	}
	return at
}

// endOfString stops an unclosed string at the end of its line, so that the next line is still read.
func endOfString(text string, at int) (int, Token) {
	quote := text[at]
	for at++; at < len(text); at++ {
		switch text[at] {
		case quote:
			return at + 1, String
		case '\\':
			at++
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		case '\n', '\r':
			return at, Illegal
		}
	}
	return len(text), Illegal
}

func startsComment(text string, at int) bool {
	return at+1 < len(text) && (text[at+1] == '/' || text[at+1] == '*')
}

// comments finds where comments end, from the first in a text to the last.
type comments struct {
	text     string
	noCloser bool // no "*/" is left, and looking again for each "/*" would take quadratic time
}

func (c *comments) end(at int) (end int, closed bool) {
	body := c.text[at+2:]
	if c.text[at+1] == '*' {
		for from := 1; from < len(body) && !c.noCloser; from++ {
			slash := strings.IndexByte(body[from:], '/') // rarer than '*' in documentation
			if slash < 0 {
				break
			}
			if from += slash; body[from-1] == '*' {
				return at + 2 + from + 1, true
			}
		}
		c.noCloser = true
		return at + 2 + unclosedLength(body), false
	}
	if newline := strings.IndexByte(body, '\n'); newline >= 0 {
		body = body[:newline]
	}
	// The compiler ends the comment at a lone carriage return too, which can hide code.
	if carriageReturn := strings.IndexByte(body, '\r'); carriageReturn >= 0 {
		body = body[:carriageReturn]
	}
	return at + 2 + len(body), true
}

// unclosedLength guesses that a comment was meant to be its own line and those that go on with a star.
func unclosedLength(body string) (length int) {
	for line := range strings.Lines(body) {
		if length > 0 && !strings.HasPrefix(strings.TrimSpace(line), "*") {
			break
		}
		length += len(line)
	}
	return length
}

type spelledOperator struct {
	text  string
	token Token
}

// operators lists, for each first character, the longest spelling first.
var operators = [128][]spelledOperator{
	'.': {{".", Dot}},
	':': {{":=", Define}, {":", Colon}},
	'=': {{"==", Eq}, {"=>", FatArrow}, {"=", Assign}},
	'!': {{"!=", NotEq}, {"!", Not}},
	'<': {{"<<=", ShlAssign}, {"<<", Shl}, {"<=", LessEq}, {"<", Less}},
	'>': {{">>=", ShrAssign}, {">>", Shr}, {">=", GreaterEq}, {">", Greater}},
	'+': {{"++", Inc}, {"+=", AddAssign}, {"+", Add}},
	'-': {{"--", Dec}, {"-=", SubAssign}, {"->", Arrow}, {"-", Sub}},
	'*': {{"**", Pow}, {"*=", MulAssign}, {"*", Mul}},
	'/': {{"/=", DivAssign}, {"/", Div}},
	'%': {{"%=", ModAssign}, {"%", Mod}},
	'&': {{"&&", AndAnd}, {"&=", BitAndAssign}, {"&", BitAnd}},
	'|': {{"||", OrOr}, {"|=", BitOrAssign}, {"|", BitOr}},
	'^': {{"^=", BitXorAssign}, {"^", BitXor}},
}

func operator(text string) (Token, int) {
	for _, op := range operators[text[0]] {
		if len(op.text) == 1 || len(text) >= len(op.text) && text[1] == op.text[1] && (len(op.text) == 2 || text[2] == op.text[2]) {
			return op.token, len(op.text)
		}
	}
	return flaw, 1
}

// directionMarks finds the embeddings, overrides and isolates (U+202A-E, U+2066-9) that reorder text.
func directionMarks(text string) (offsets []int32) {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], 0xE2)
		if at += next; next < 0 || at+2 >= len(text) {
			return offsets
		}
		second, third := text[at+1], text[at+2]
		if second == 0x80 && 0xAA <= third && third <= 0xAE && third != 0xAC || second == 0x81 && 0xA6 <= third && third <= 0xA8 {
			offsets = append(offsets, int32(at))
		}
	}
}
