package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// view says from where a contract's members are seen.
type view uint8

const (
	byPlainName view = iota // f
	fromWithin              // C.f
	fromSuper               // super.f
	fromOutside             // c.f
)

// few is the most entries that are searched one by one; more get an index or a cache.
const few = 16

type memberKey struct {
	name string
	view view
}

// members returns the members of one name along the linearization, less those that are overridden or out of view.
func (c *Contract) members(name string, from view) []Symbol {
	if found, complete := c.gather(name, from, few); complete {
		return found
	}
	key := memberKey{name, from}
	cached, ok := c.merged.Load(key)
	if !ok {
		cached, _ = c.gather(name, from, 2*mostMeanings)
		c.merged.Store(key, cached)
	}
	found, _ := cached.([]Symbol)
	return found
}

// filterBit places a name in Members.filter by a hash that costs less than the map's.
func filterBit(name string) (word uint8, bit uint64) {
	if name == "" {
		return 0, 1
	}
	hash := uint8(len(name))*37 + name[0]*11 + name[len(name)/2]*5 + name[len(name)-1]
	return hash / 64, 1 << (hash % 64)
}

// gather gives up rather than hold more than limit members against each other.
func (c *Contract) gather(name string, from view, limit int) (found []Symbol, complete bool) {
	word, bit := filterBit(name)
	for _, base := range c.Linearization {
		if base.filter[word]&bit == 0 {
			continue
		}
		meanings := base.names[name]
		if meanings == nil || base == c && from == fromSuper {
			continue
		}
		unseen := func(symbol Symbol) bool {
			if from == fromOutside {
				return !isExternal(symbol)
			}
			visibility := visibilityOf(symbol)
			return visibility == syntax.Private && base != c || visibility == syntax.External && from == byPlainName
		}
		if found == nil && !slices.ContainsFunc(meanings, unseen) {
			if found = slices.Clip(meanings); from != fromOutside && !overloadable(meanings[0]) {
				break
			}
			continue
		}
		if len(found)+len(meanings) > limit {
			return found, false
		}
		nearer := found
		for _, symbol := range meanings {
			if !unseen(symbol) && !hiddenBy(nearer, symbol, from) {
				found = append(found, symbol)
			}
		}
	}
	return found, true
}

func overloadable(symbol Symbol) bool {
	variable, isVariable := symbol.(*Variable)
	_, isFunction := symbol.(*Function)
	return isFunction || isVariable && variable.Unit.Version < syntax.V(5, 0)
}

func visibilityOf(symbol Symbol) syntax.Visibility {
	switch symbol := symbol.(type) {
	case *Function:
		return symbol.Visibility
	case *Variable:
		return symbol.Visibility
	}
	return syntax.DefaultVisibility
}

func isExternal(symbol Symbol) bool {
	switch symbol := symbol.(type) {
	case *Function:
		return symbol.IsPublic()
	case *Variable:
		return symbol.Visibility == syntax.Public
	}
	return false
}

func hiddenBy(nearer []Symbol, symbol Symbol, from view) bool {
	function, isFunction := symbol.(*Function)
	return slices.ContainsFunc(nearer, func(other Symbol) bool {
		switch other := other.(type) {
		case *Function:
			return isFunction && other.overrides(function)
		case *Variable: // its getter may implement a function
			return !isFunction || from == fromOutside && slices.EqualFunc(other.Getter().Parts, function.typ.Parts, identical)
		}
		return !isFunction
	})
}

// membersOrNamesakes turns to other contracts of the same name where c lacks a member: in files joined
// into one, the nearest may not be the one that was imported.
func (c *Contract) membersOrNamesakes(name string, from view) []Symbol {
	found := c.members(name, from)
	if found != nil {
		return found
	}
	namesakes := c.Unit.meanings(c.Name.Text)
	for _, symbol := range namesakes[:min(len(namesakes), few)] {
		if namesake, ok := symbol.(*Contract); ok && found == nil && namesake != c {
			found = namesake.members(name, from)
		}
	}
	return found
}

// field returns the field of a struct, or the value of an enum, that has a name.
func (t *Type) field(name string) Symbol {
	if len(t.Fields) > few {
		return t.declared.fields[name]
	}
	for _, field := range t.Fields {
		if field.Name.Text == name {
			return field
		}
	}
	return nil
}
