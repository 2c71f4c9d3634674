package sema

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// mergeImports copies imported names into each file's scope. A file's own names stay first, and so win.
func mergeImports(units []*Unit) {
	order, cyclic := importsFirst(units)
	// In a cycle, each later round copies only what the exporter has gained since the last.
	gained, copied, total := map[*Unit][]string{}, map[*syntax.Import]int{}, 0
	for first, changed := true, true; changed; first, changed = false, changed && cyclic {
		changed = false
		for _, unit := range order {
			note := func(name string) {
				if changed, total = true, total+1; cyclic {
					gained[unit] = append(gained[unit], name)
				}
			}
			for i, from := range unit.imports {
				// A project joined into one file keeps its imports, and their aliases still apply.
				directive, from := unit.File.Tree.Imports[i], cmp.Or(from, unit)
				if from.Version > unit.Version || from.Newest < unit.Newest {
					unit.Version, unit.Newest, changed = max(unit.Version, from.Version), min(unit.Newest, from.Newest), true
				}
				news := gained[from][copied[directive]:]
				if cyclic {
					copied[directive] += len(news)
				}
				switch {
				case total > mostImported:
					unit.problem(directive.Start, pastLimit("imported names in the program", mostImported))
				case first:
					unit.merge(directive, from, maps.Keys(from.names), note)
				case len(news) > 0:
					unit.merge(directive, from, slices.Values(news), note)
				}
			}
		}
	}
	narrowToImporters(order)
}

// narrowToImporters takes a file with a wide pragma to be built by the compilers of the files that import it.
func narrowToImporters(importsFirst []*Unit) {
	newest := map[*Unit]syntax.Version{}
	for _, unit := range slices.Backward(importsFirst) {
		unit.Newest = max(unit.Version, min(unit.Newest, cmp.Or(newest[unit], syntax.Unbounded)))
		for _, imported := range unit.imports {
			newest[imported] = max(newest[imported], unit.Newest)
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

// merge carries out a directive, copying names if it lists none itself, and notes each name that gains a meaning.
func (u *Unit) merge(directive *syntax.Import, from *Unit, names iter.Seq[string], note func(name string)) {
	copyName := func(name, alias string) {
		meanings, known := from.names[name], u.names[alias]
		switch {
		case meanings == nil, slices.Equal(known, meanings):
		case known == nil:
			u.names[alias] = meanings
			note(alias)
		default:
			for _, symbol := range meanings {
				if u.add(alias, symbol, directive.Start) {
					note(alias)
				}
			}
		}
	}
	switch {
	case directive.Alias != "":
		if u.add(directive.Alias, from, directive.Start) {
			note(directive.Alias)
		}
	case directive.Symbols != nil:
		for _, symbol := range directive.Symbols {
			copyName(symbol.Name, symbol.Alias)
		}
	case from != u:
		for name := range names {
			copyName(name, name)
		}
	}
}
