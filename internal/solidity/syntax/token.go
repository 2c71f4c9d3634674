package syntax

import "strings"

// Token is a kind of token. Words that are legal names in some version of the
// language, such as emit, error and unchecked, are Ident; the parser looks at their text.
type Token uint8

// The tokens.
const (
	EOF     Token = iota
	Illegal       // a string that is never closed
	flaw          // never reaches the parser
	Number
	String

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Dot
	Question
	Colon
	FatArrow
	Arrow
	Define // :=
	Not
	BitNot
	Inc
	Dec
	Assign

	OrOr
	AndAnd
	Eq
	NotEq
	Less
	Greater
	LessEq
	GreaterEq
	Pow

	// Each of these has a compound assignment, at the same distance below.
	BitOr
	BitXor
	BitAnd
	Shl
	Shr
	Add
	Sub
	Mul
	Div
	Mod

	BitOrAssign
	BitXorAssign
	BitAndAssign
	ShlAssign
	ShrAssign
	AddAssign
	SubAssign
	MulAssign
	DivAssign
	ModAssign

	// Every token from here on is a word.
	Ident
	Elementary // address, bool, uint256, ...
	Delete
	kwAs
	kwAssembly
	kwBreak
	kwConstant
	kwContinue
	kwContract
	kwDo
	kwElse
	kwEnum
	kwEvent
	kwExternal
	kwFalse
	kwFor
	kwFunction
	kwIf
	kwImport
	kwIndexed
	kwInterface
	kwInternal
	kwIs
	kwLibrary
	kwMapping
	kwMemory
	kwModifier
	kwNew
	kwPayable
	kwPragma
	kwPrivate
	kwPublic
	kwPure
	kwReturn
	kwReturns
	kwStorage
	kwStruct
	kwTrue
	kwUsing
	kwVar
	kwView
	kwWhile
)

// Compound returns the operator of a compound assignment, or EOF if t is not one.
func (t Token) Compound() Token {
	if BitOrAssign <= t && t <= ModAssign {
		return t - (BitOrAssign - BitOr)
	}
	return EOF
}

// IsComparison reports whether t compares two values.
func (t Token) IsComparison() bool { return Eq <= t && t <= GreaterEq }

func (t Token) isWord() bool { return t >= Ident }

// precedence follows "Order of Precedence of Operators" in the language reference.
var precedence = [256]uint8{
	OrOr: 1, AndAnd: 2, Eq: 3, NotEq: 3, Less: 4, Greater: 4, LessEq: 4, GreaterEq: 4,
	BitOr: 5, BitXor: 6, BitAnd: 7, Shl: 8, Shr: 8, Add: 9, Sub: 9, Mul: 10, Div: 10, Mod: 10, Pow: 11,
}

var spelling = map[Token]string{
	LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}", Semicolon: ";",
	Comma: ",", Colon: ":", FatArrow: "=>", Define: ":=", Assign: "=", kwAs: "as", kwFor: "for", kwIs: "is", kwWhile: "while",
}

type keyword struct {
	text  string
	token Token
}

// keywords is a hash table with open addressing; a map is three times slower here.
var keywords = func() (table [256]keyword) {
	for _, k := range []keyword{
		{"address", Elementary}, {"bool", Elementary}, {"string", Elementary}, {"byte", Elementary}, {"bytes", Elementary},
		{"uint", Elementary}, {"int", Elementary}, {"uint256", Elementary}, {"fixed", Elementary}, {"ufixed", Elementary},
		{"as", kwAs}, {"assembly", kwAssembly}, {"break", kwBreak}, {"constant", kwConstant}, {"continue", kwContinue},
		{"contract", kwContract}, {"delete", Delete}, {"do", kwDo}, {"else", kwElse}, {"enum", kwEnum}, {"event", kwEvent},
		{"external", kwExternal}, {"false", kwFalse}, {"for", kwFor}, {"function", kwFunction}, {"if", kwIf},
		{"import", kwImport}, {"indexed", kwIndexed}, {"interface", kwInterface}, {"internal", kwInternal}, {"is", kwIs},
		{"library", kwLibrary}, {"mapping", kwMapping}, {"memory", kwMemory}, {"modifier", kwModifier}, {"new", kwNew},
		{"payable", kwPayable}, {"pragma", kwPragma}, {"private", kwPrivate}, {"public", kwPublic}, {"pure", kwPure},
		{"return", kwReturn}, {"returns", kwReturns}, {"storage", kwStorage}, {"struct", kwStruct}, {"true", kwTrue},
		{"using", kwUsing}, {"var", kwVar}, {"view", kwView}, {"while", kwWhile},
	} {
		slot := keywordHash(k.text)
		for table[slot].text != "" {
			slot++
		}
		table[slot] = k
	}
	return table
}()

func keywordHash(word string) uint8 {
	return word[0]*7 + word[1]*29 + word[len(word)-1]*3 + uint8(len(word))*17
}

func classifyWord(word string) Token {
	if len(word) < 2 || len(word) > len("ufixed128x18") || word[0] < 'a' {
		return Ident
	}
	for slot := keywordHash(word); keywords[slot].text != ""; slot++ {
		if keywords[slot].text == word {
			return keywords[slot].token
		}
	}
	if isDigit(word[len(word)-1]) {
		if _, _, sized := SplitSized(word); sized {
			return Elementary
		}
	}
	return Ident
}

// SplitSized splits a type name such as uint128 or bytes4 into its stem and its size in bits.
func SplitSized(word string) (stem string, bits int, ok bool) {
	digits := 0
	for digits < len(word) && !isDigit(word[digits]) {
		digits++
	}
	stem, size := word[:digits], word[digits:]
	if stem == "fixed" || stem == "ufixed" {
		size, _, _ = strings.Cut(size, "x")
	}
	for i := range len(size) {
		if !isDigit(size[i]) || i > 2 {
			return stem, 0, false
		}
		bits = bits*10 + int(size[i]-'0')
	}
	switch stem {
	case "bytes":
		bits *= 8
	case "uint", "int", "fixed", "ufixed":
	default:
		return stem, 0, false
	}
	return stem, bits, bits > 0 && bits <= 256 && bits%8 == 0
}
