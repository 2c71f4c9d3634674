package ir

// marks remembers the values that one walk has seen.
type marks struct {
	stamp uint32
	seen  []uint32 // by ID
}

// Walker visits each value at most once, however many roots share it.
type Walker struct {
	builder *Builder
	marks   *marks
}

// Walker starts a walk; call Done after it. Walks may nest.
func (b *Builder) Walker() Walker {
	m := &marks{}
	if last := len(b.walks) - 1; last >= 0 {
		m, b.walks = b.walks[last], b.walks[:last]
	}
	m.stamp++
	return Walker{b, m}
}

// Done ends the walk.
func (w Walker) Done() { w.builder.walks = append(w.builder.walks, w.marks) }

// Seen reports whether the walk has met v.
func (w Walker) Seen(v *Value) bool {
	return int(v.ID) < len(w.marks.seen) && w.marks.seen[v.ID] == w.marks.stamp
}

// First reports whether this is the walk's first meeting with v.
func (w Walker) First(v *Value) bool {
	if v == nil || w.Seen(v) {
		return false
	}
	if m := w.marks; int(v.ID) >= len(m.seen) {
		m.seen = append(m.seen, make([]uint32, 2*int(w.builder.count)-len(m.seen)+1)...)
	}
	w.marks.seen[v.ID] = w.marks.stamp
	w.builder.step()
	return true
}

// All visits v and everything that it depends on. It does not look inside a value for which visit is false.
func (w Walker) All(v *Value, visit func(*Value) bool) {
	if w.First(v) && visit(v) {
		w.All(v.X, visit)
		w.All(v.Y, visit)
		w.All(v.Z, visit)
	}
}

// Data is All for only what flows into v, as in Value.Data.
func (w Walker) Data(v *Value, visit func(*Value) bool) {
	if !w.First(v) || !visit(v) {
		return
	}
	switch v.Op {
	case Load, Place, Result, Success, Balance, CodeSize, BlockHash, Signer:
		return
	case Select:
	default:
		w.Data(v.X, visit)
	}
	if v.Op != Get && v.Op != With {
		w.Data(v.Y, visit)
	}
	w.Data(v.Z, visit)
}

// Walk is Walker.All for one value.
func (b *Builder) Walk(v *Value, visit func(*Value) bool) {
	w := b.Walker()
	w.All(v, visit)
	w.Done()
}

// WalkData is Walker.Data for one value.
func (b *Builder) WalkData(v *Value, visit func(*Value) bool) {
	w := b.Walker()
	w.Data(v, visit)
	w.Done()
}

// Find returns a value that matches among those that v depends on and that draw on some of the origins, or nil.
func (b *Builder) Find(v *Value, origins Origin, matches func(*Value) bool) (found *Value) {
	b.Walk(v, finder(origins, matches, &found))
	return found
}

// FindData is Find among the values that flow into v.
func (b *Builder) FindData(v *Value, origins Origin, matches func(*Value) bool) (found *Value) {
	b.WalkData(v, finder(origins, matches, &found))
	return found
}

func finder(origins Origin, matches func(*Value) bool, found **Value) func(*Value) bool {
	return func(v *Value) bool {
		if *found != nil || v.Any&origins == 0 && origins != FromAnything {
			return false
		}
		if matches(v) {
			*found = v
		}
		return *found == nil
	}
}

// Contains reports whether v depends on part in any way.
func (b *Builder) Contains(v, part *Value) (found bool) {
	b.Walk(v, func(inner *Value) bool {
		found = found || inner == part
		return !found && inner.ID > part.ID && inner.Any&part.Any == part.Any && inner.variables&part.variables == part.variables
	})
	return found
}

// Mentions reports whether v depends in any way on what a variable held when the transaction began.
func (b *Builder) Mentions(v *Value, variable *Variable) (found bool) {
	b.Walk(v, func(inner *Value) bool {
		found = found || inner.Op == Load && inner.Var == variable
		return !found && inner.MayMention(variable)
	})
	return found
}

// Loads returns the Loads that v depends on in any way.
func (b *Builder) Loads(v *Value) (loads []*Value) {
	b.Walk(v, collectLoads(&loads))
	return loads
}

// DataLoads returns the Loads that flow into v.
func (b *Builder) DataLoads(v *Value) (loads []*Value) {
	b.WalkData(v, collectLoads(&loads))
	return loads
}

func collectLoads(loads *[]*Value) func(*Value) bool {
	return func(v *Value) bool {
		if v.Op == Load {
			*loads = append(*loads, v)
		}
		return v.Any&FromStorage != 0
	}
}
