package finding

import (
	"fmt"
	"slices"
	"strings"
)

// Level is a severity or a confidence. Greater is more.
type Level uint8

// The levels. The zero Level is unset.
const (
	Info Level = iota + 1
	Low
	Medium
	High
)

var levelNames = [...]string{Info: "info", Low: "low", Medium: "medium", High: "high"}

func (l Level) String() string { return levelNames[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name in any letter case.
func (l *Level) UnmarshalText(text []byte) error {
	index := slices.Index(levelNames[:], strings.ToLower(string(text)))
	if index < int(Info) {
		return fmt.Errorf("unknown level %q: use high, medium, low or info", text)
	}
	*l = Level(index)
	return nil
}
