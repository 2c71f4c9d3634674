package sema

import "strings"

// ABI returns the type as a signature spells it.
func (t *Type) ABI() string {
	var text strings.Builder
	writeABI(&text, t)
	return text.String()
}
