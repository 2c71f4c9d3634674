package passage

import (
	"cmp"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// condensed returns the passages of the Reachable view, or with everything those of Bodies.
func (o *outline) condensed(everything bool, rename renamer) []Passage {
	all := []Passage{{Text: "pragma solidity " + o.version.String()}}
	if everything {
		for _, text := range o.stateText {
			all = append(all, Passage{Text: o.condense(text, nil, rename)})
		}
	}
	for _, d := range o.functions {
		if everything || d.reachable {
			all = append(all, d.passage(o.condenseFunction(d, rename)))
		}
	}
	return all
}

func (o *outline) condenseFunction(d *declaration, rename renamer) string {
	var shadowed map[string]bool
	eachLocal(d.Function, func(name string) {
		if o.marks[name] != 0 || o.effects[name] != 0 {
			if shadowed == nil {
				shadowed = map[string]bool{}
			}
			shadowed[name] = true
		}
	})
	text := o.condense(d.code(), shadowed, rename)
	if !d.onlyChecks() && d.Mutability != syntax.View && d.Mutability != syntax.Pure { // these read alike wherever they are
		text = [...]string{"", "guarded ", "locked ", "guarded "}[d.behind] + text
	}
	return text
}

// shorter has the words that say nothing of behaviour, or that have a shorter spelling.
var shorter = map[string]string{"virtual": "", "override": "", "memory": "", "calldata": "", "uint256": "uint", "int256": "int"}

// condense keeps what decides behaviour in about half the tokens, so that more copies are equal and each costs less.
// Layout, messages and addresses go; state variables and functions get their marks; and arithmetic that wraps is called unchecked.
func (o *outline) condense(code string, shadowed map[string]bool, rename renamer) string {
	text, previous, calculates := make([]byte, 0, len(code)), "", false
	for span := range syntax.Tokens(code) {
		token := code[span.Start:span.End]
		word := token
		switch last := token[len(token)-1]; {
		case last == '"' || last == '\'':
			word = shortString(token)
		case strings.HasPrefix(token, "0x"):
			word = shortHex(token)
		case isName(token):
			if short, known := shorter[token]; known {
				word = short
				break
			}
			word = strings.TrimLeft(rename.apply(previous, token), "_$")
			if mark := o.marks[token]; mark != 0 && previous != "." && !shadowed[token] {
				text = append(text, mark)
			} else if previous != "function" && previous != "modifier" && !shadowed[token] && (previous != "." || o.inLibrary[token]) {
				text = append(text, o.effects[token].marks()...)
			}
			word = cmp.Or(word, "_")
		default:
			calculates = calculates || strings.ContainsAny(token[:1], "+-*")
		}
		if word != "" && len(text) > 0 && isWordByte(word[0]) && isWordByte(text[len(text)-1]) {
			text = append(text, ' ')
		}
		text, previous = append(text, word...), token
	}
	prefix := ""
	if calculates && o.wraps {
		prefix = "unchecked "
	}
	return prefix + strings.ToValidUTF8(string(text), "")
}

// shortString keeps only the signature of a function.
func shortString(literal string) string {
	const longestSignature = 80
	if len(literal) > 3 && len(literal) <= longestSignature && literal[len(literal)-2] == ')' && !strings.Contains(literal, " ") {
		return literal
	}
	return `""`
}

// shortHex tells only addresses, masks and hashes apart.
func shortHex(literal string) string {
	const addressDigits = 40
	switch digits := strings.ToLower(strings.TrimLeft(literal[2:], "0")); {
	case digits == "":
		return "0"
	case len(digits) <= 8:
		return "0x" + digits
	case len(strings.Trim(digits, "f0")) <= 1:
		return "MASK"
	case len(digits) <= addressDigits:
		return "ADDRESS"
	}
	return "HASH"
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func isName(token string) bool { return token[0] == '$' || token[0] > '9' && isWordByte(token[0]) }

// plain drops comments and makes each gap one space, so that copies which differ only in layout
// are encoded once. Strings stay as they are, but for bytes that are not UTF-8.
func plain(code string, rename renamer) string {
	text, end, previous := make([]byte, 0, len(code)), int32(0), ""
	for span := range syntax.Tokens(code) {
		if span.Start > end && len(text) > 0 {
			text = append(text, ' ')
		}
		token := code[span.Start:span.End]
		text, end, previous = append(text, rename.apply(previous, token)...), span.End, token
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}
