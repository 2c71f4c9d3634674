// Package model turns contracts into what the neural networks read.
package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Function is a function, a constructor, a modifier or an event, as an encoder reads it.
type Function struct {
	finding.Location
	// Kind is function, constructor, fallback, receive, modifier or event.
	Kind string `json:"kind"`
	// Text is its source without comments, with one space wherever there was any.
	Text   string    `json:"text"`
	Vector []float32 `json:"vector"`
}

var kindNames = map[syntax.FunctionKind]string{
	syntax.PlainFunction: "function", syntax.Constructor: "constructor", syntax.Fallback: "fallback",
	syntax.Receive: "receive", syntax.Modifier: "modifier", syntax.Event: "event",
}

// Functions lists those of a file in source order, with or without a body, and as yet without vectors.
func Functions(tree *syntax.File) []Function {
	var all []Function
	add := func(contract string, declarations []*syntax.Function) {
		for _, declared := range declarations {
			kind, wanted := kindNames[declared.Kind]
			if !wanted {
				continue
			}
			f := Function{Kind: kind, Text: Plain(tree.Source.Slice(declared.Span)), Location: locate(tree.Source, declared.Span)}
			f.Contract, f.Function = strings.Clone(contract), strings.Clone(cmp.Or(declared.Name.Text, kind)) // so that the file can be freed
			all = append(all, f)
		}
	}
	add("", tree.Functions)
	for _, contract := range tree.Contracts {
		add(contract.Name.Text, contract.Functions)
	}
	slices.SortFunc(all, func(a, b Function) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return all
}

func locate(file *source.File, span source.Span) finding.Location {
	place := finding.Location{File: file.Path}
	place.Line, place.Column = file.Position(span.Start)
	place.EndLine, _ = file.Position(span.End - 1)
	return place
}

// Plain drops comments and makes each gap one space, so that copies which differ only in layout
// are encoded once. Strings stay as they are, but for bytes that are not UTF-8.
func Plain(code string) string {
	plain, end := make([]byte, 0, len(code)), int32(0)
	for token := range syntax.Tokens(code) {
		if token.Start > end && len(plain) > 0 {
			plain = append(plain, ' ')
		}
		plain, end = append(plain, code[token.Start:token.End]...), token.End
	}
	return strings.ToValidUTF8(string(plain), "\uFFFD")
}
