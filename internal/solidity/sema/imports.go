package sema

import "github.com/assay-scan/assay/internal/solidity/syntax"

// mergeImports copies imported names into each file's scope. A file's own names stay first, and so win.
func mergeImports(units []*Unit) {
	order, cyclic := importsFirst(units)
	for changed := true; changed; changed = changed && cyclic {
		changed = false
		for _, unit := range order {
			for i, imported := range unit.imports {
				changed = unit.merge(unit.File.Tree.Imports[i], imported) || changed
			}
		}
	}
}

func importsFirst(units []*Unit) (order []*Unit, cyclic bool) {
	finished := make(map[*Unit]bool, len(units))
	var visit func(*Unit)
	visit = func(unit *Unit) {
		if done, seen := finished[unit]; seen || unit == nil {
			cyclic = cyclic || seen && !done
			return
		}
		finished[unit] = false
		for _, imported := range unit.imports {
			visit(imported)
		}
		finished[unit], order = true, append(order, unit)
	}
	for _, unit := range units {
		visit(unit)
	}
	return order, cyclic
}

func (u *Unit) merge(directive *syntax.Import, from *Unit) (changed bool) {
	if from == nil {
		from = u // a project joined into one file keeps its imports, and their aliases still apply
	}
	if from.Version > u.Version {
		u.Version, changed = from.Version, true
	}
	copyName := func(name, alias string) {
		meanings := from.names[name]
		if u.names[alias] == nil && meanings != nil {
			u.names[alias], changed = meanings, true
			return
		}
		for _, symbol := range meanings {
			changed = u.add(alias, symbol) || changed
		}
	}
	switch {
	case directive.Alias != "":
		return u.add(directive.Alias, from) || changed
	case directive.Symbols != nil:
		for _, symbol := range directive.Symbols {
			copyName(symbol.Name, symbol.Alias)
		}
	case from != u:
		for name := range from.names {
			copyName(name, name)
		}
	}
	return changed
}
