// Package row holds the typed tables that the stages of a data set hand to each other.
package row

import (
	"iter"
	"math"
	"strconv"
)

// Type is what a column holds.
type Type uint8

// The types. Bool is written as 0 or 1. Category is text with few values, which encoding turns into numbers.
const (
	Int Type = iota + 1
	Float
	Bool
	Category
	Text
)

func (t Type) String() string {
	return [...]string{"", "int", "float", "bool", "category", "text"}[t]
}

// IsText reports whether values of the type are read with Value.Text.
func (t Type) IsText() bool { return t == Category || t == Text }

// Column is a name and a type.
type Column struct {
	Name string
	Type Type
}

// Row has a value for each column of its table.
type Row []Value

// Table is columns and their rows. Rows may be ranged over any number of times, and yields the same each time.
// A row is valid only until the next is yielded.
type Table struct {
	Columns []Column
	Rows    iter.Seq2[Row, error]
}

// Of returns a stream of what is already in memory.
func Of[T any](items ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// Value is one cell. The zero Value is missing. Values can be compared with ==.
type Value struct {
	kind Type // Int, Float or Text
	bits uint64
	text string
}

// IntValue returns a value for an Int column.
func IntValue[N ~int | ~int64](n N) Value { return Value{kind: Int, bits: uint64(n)} }

// FloatValue returns a value for a Float column.
func FloatValue(x float64) Value { return Value{kind: Float, bits: math.Float64bits(x)} }

// BoolValue returns 1 or 0.
func BoolValue(holds bool) Value {
	if holds {
		return IntValue(1)
	}
	return IntValue(0)
}

// TextValue returns a value for a Category or Text column. Empty text is missing, as it is in CSV.
func TextValue(text string) Value {
	if text == "" {
		return Value{}
	}
	return Value{kind: Text, text: text}
}

// Missing reports whether the value is not known.
func (v Value) Missing() bool { return v.kind == 0 }

// Int returns the value of an Int or Bool column.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns the value of any numeric column.
func (v Value) Float() float64 {
	if v.kind == Float {
		return math.Float64frombits(v.bits)
	}
	return float64(v.Int())
}

// Text returns the value of a Category or Text column.
func (v Value) Text() string { return v.text }

// String returns the value as CSV has it: nothing if it is missing, and numbers with the digits that Parse needs.
func (v Value) String() string {
	switch v.kind {
	case Int:
		return strconv.FormatInt(v.Int(), 10)
	case Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	default:
		return v.text
	}
}

// Parse reads what Value.String wrote.
func (t Type) Parse(text string) (Value, error) {
	switch {
	case text == "" || t.IsText():
		return TextValue(text), nil
	case t == Float:
		x, err := strconv.ParseFloat(text, 64)
		return FloatValue(x), err
	default:
		n, err := strconv.ParseInt(text, 10, 64)
		return IntValue(n), err
	}
}
