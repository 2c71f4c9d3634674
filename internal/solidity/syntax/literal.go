package syntax

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
)

func unitSize(unit string) int64 {
	switch unit {
	case "wei", "seconds":
		return 1
	case "gwei":
		return 1e9
	case "szabo":
		return 1e12
	case "finney":
		return 1e15
	case "ether":
		return 1e18
	case "minutes":
		return 60
	case "hours":
		return 60 * 60
	case "days":
		return 24 * 60 * 60
	case "weeks":
		return 7 * 24 * 60 * 60
	case "years":
		return 365 * 24 * 60 * 60
	}
	return 0
}

// SmallNumber returns the value of a plain decimal NumberExpr, which most are.
func (e *Expr) SmallNumber() (uint64, bool) {
	if e.X != nil || len(e.Text) > 19 {
		return 0, false
	}
	var n uint64
	for i := range len(e.Text) {
		if !isDigit(e.Text[i]) {
			return 0, false
		}
		n = n*10 + uint64(e.Text[i]-'0')
	}
	return n, true
}

// Number returns the exact value of a NumberExpr with its unit, or nil if it is malformed or absurdly large.
func (e *Expr) Number() *big.Rat {
	const longest, longestExponent = 400, 3
	text := strings.ToLower(strings.ReplaceAll(e.Text, "_", ""))
	_, exponent, _ := strings.Cut(text, "e")
	if len(text) > longest || !strings.HasPrefix(text, "0x") && len(strings.TrimLeft(exponent, "-0")) > longestExponent {
		return nil
	}
	if text == "0x" { // zero, before 0.5
		return new(big.Rat)
	}
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		return nil
	}
	if e.X != nil {
		value.Mul(value, big.NewRat(unitSize(e.X.Text), 1))
	}
	return value
}

// Bytes returns the content of a StringExpr.
func (e *Expr) Bytes() string {
	text := e.Text
	if len(text) >= 2 && isQuote(text[0]) && strings.IndexByte(text[1:], text[0]) == len(text)-2 && !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	var content []byte
	parts, _ := lex(text, nil)
	for _, part := range parts {
		if part.token != String {
			continue
		}
		literal := text[part.start:part.end]
		quote := strings.IndexAny(literal, `"'`)
		body := literal[quote+1 : len(literal)-1]
		if literal[:quote] == "hex" {
			content, _ = hex.AppendDecode(content, []byte(strings.ReplaceAll(body, "_", "")))
		} else {
			content = appendUnescaped(content, body)
		}
	}
	return string(content)
}

func appendUnescaped(content []byte, body string) []byte {
	for body != "" {
		if body[0] != '\\' {
			content, body = append(content, body[0]), body[1:]
			continue
		}
		char, multibyte, rest, err := strconv.UnquoteChar(body, 0)
		switch {
		case err != nil && len(body) > 1 && isQuote(body[1]):
			content, body = append(content, body[1]), body[2:]
		case err != nil: // a continued line
			body = strings.TrimPrefix(strings.TrimPrefix(body[1:], "\r"), "\n")
		case multibyte:
			content, body = append(content, string(char)...), rest
		default:
			content, body = append(content, byte(char)), rest
		}
	}
	return content
}
