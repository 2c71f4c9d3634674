package sema

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// program is what the files of one program share.
type program struct {
	// binders lists, for a name, the files that declare it or import it by name, if others import them whole.
	binders map[string][]*Unit
	// waiting counts the declarations whose resolution waits on another's.
	waiting int
	linked  bool // no file gains a name any more
}

// meanings returns what a name means at the top of a file. Its own come first, and so win.
// Files that are imported whole are searched, since copying their names is quadratic along a chain of imports.
func (u *Unit) meanings(name string) []Symbol {
	found, binders := u.names[name], u.program.binders[name]
	if len(binders) == 0 || u.sees.Sign() == 0 {
		return found
	}
	worthKeeping := len(binders) > 8 && u.program.linked
	if worthKeeping {
		if kept, ok := u.imported.Load(name); ok {
			return kept.([]Symbol)
		}
	}
	for _, binder := range slices.Backward(binders) {
		if u.sees.Bit(binder.exporter) == 0 {
			continue
		}
		if found == nil {
			found = binder.names[name]
			continue
		}
		for _, symbol := range binder.names[name] {
			if !slices.Contains(found, symbol) && u.hasRoom(found, name, 0) {
				found = append(slices.Clip(found), symbol)
			}
		}
	}
	if worthKeeping {
		u.imported.Store(name, found)
	}
	return found
}

// link carries out the import directives.
func (p *program) link(units []*Unit) {
	order, cyclic := importsFirst(units)
	p.indexExporters(order)
	for round, changed := slices.Clone(order), true; changed; changed = changed && cyclic {
		changed = false
		for _, unit := range round {
			for i, from := range unit.imports {
				// A project joined into one file keeps its imports, and their aliases still apply.
				changed = unit.follow(unit.File.Tree.Imports[i], cmp.Or(from, unit)) || changed
			}
		}
		slices.Reverse(round) // names travel both ways round a cycle
	}
	p.linked = true
	narrowToImporters(order)
}

func importsWhole(directive *syntax.Import) bool {
	return directive.Alias == "" && directive.Symbols == nil
}

func (p *program) indexExporters(order []*Unit) {
	count := 0
	for _, unit := range order {
		for i, from := range unit.imports {
			directive := unit.File.Tree.Imports[i]
			switch {
			case from == nil || from.exporter > 0 || !importsWhole(directive):
			case count == mostExporters:
				unit.problem(directive.Start, pastLimit("files imported whole", mostExporters))
			default:
				count++
				from.exporter = count
				for name := range from.names {
					p.binders[name] = append(p.binders[name], from)
				}
			}
		}
	}
}

// follow carries out a directive, and reports whether the file gained by it.
func (u *Unit) follow(directive *syntax.Import, from *Unit) (changed bool) {
	if from.Version > u.Version || from.Newest < u.Newest {
		u.Version, u.Newest, changed = max(u.Version, from.Version), min(u.Newest, from.Newest), true
	}
	bind := func(name string, symbol Symbol) {
		isNew := u.names[name] == nil
		changed = u.add(name, symbol, directive.Start) || changed
		if isNew && u.exporter > 0 {
			u.program.binders[name] = append(u.program.binders[name], u)
		}
	}
	if directive.Alias != "" {
		bind(directive.Alias, from)
	}
	for _, imported := range directive.Symbols {
		for _, symbol := range from.meanings(imported.Name) {
			bind(imported.Alias, symbol)
		}
	}
	if importsWhole(directive) && from != u && from.exporter > 0 {
		seen := new(big.Int).Or(&u.sees, &from.sees)
		if seen.SetBit(seen, from.exporter, 1).Cmp(&u.sees) != 0 {
			u.sees, changed = *seen, true
		}
	}
	return changed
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
