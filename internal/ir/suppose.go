package ir

import "github.com/assay-scan/assay/internal/slab"

// Supposition answers what-if questions: it rewrites values under some assumption, and simplifies what is left.
type Supposition struct {
	builder *Builder
	origins Origin
	only    uint64
	replace func(*Value) *Value
	memo    valueMap
}

// Suppose returns the supposition that each value is what replace returns for it. Replace sees only values that
// draw on some of the origins, with their operands already rewritten, and returns nil to keep one.
func (b *Builder) Suppose(origins Origin, replace func(*Value) *Value) *Supposition {
	return &Supposition{builder: b, origins: origins, replace: replace}
}

// SupposeVariable returns the supposition that a variable holds one value, at every key.
func (b *Builder) SupposeVariable(variable *Variable, content *Value) *Supposition {
	s := b.Suppose(FromStorage, func(v *Value) *Value {
		if v.Op == Load && v.Var == variable {
			return content
		}
		return nil
	})
	s.only = variable.bit()
	return s
}

// Of returns v as it would be.
func (s *Supposition) Of(v *Value) *Value {
	if v == nil || v.Any&s.origins == 0 || v.variables&s.only != s.only {
		return v
	}
	if known := s.memo.get(v); known != nil {
		return known
	}
	s.builder.step()
	result := s.rebuild(v)
	if result.Op != Const && (result == v || result.Op == v.Op) {
		if replacement := s.replace(result); replacement != nil {
			result = replacement
		}
	} else if result.Op == Equal || result.Op == Not {
		result = s.revisit(result)
	}
	s.memo.put(v, result, &s.builder.pairs)
	return result
}

// revisit gives replace a look at a test that simplification has just made from rewritten operands.
func (s *Supposition) revisit(v *Value) *Value {
	if v.Op == Not {
		return s.builder.Not(s.revisit(v.X))
	}
	if v.Op == Equal && v.Any&s.origins != 0 {
		if replacement := s.replace(v); replacement != nil {
			return replacement
		}
	}
	return v
}

func (s *Supposition) rebuild(v *Value) *Value {
	b, x := s.builder, s.Of(v.X)
	switch {
	case v.Op == Select && x.IsTrue():
		return s.Of(v.Y)
	case v.Op == Select && x.IsZero():
		return s.Of(v.Z)
	case v.Op == And && x.IsZero(), v.Op == Or && x == b.True:
		return x
	}
	y, z := s.Of(v.Y), s.Of(v.Z)
	if x == v.X && y == v.Y && z == v.Z {
		return v
	}
	return b.Remake(v, x, y, z)
}

// Remake returns a value like v with other operands.
func (b *Builder) Remake(v, x, y, z *Value) *Value {
	switch v.Op {
	case Add, Sub, Mul, Div, Mod, Exp, Shl, Shr, BitAnd, BitOr, BitXor:
		return b.binary(v.Op, v.Aux, x, y)
	case Narrow:
		return b.Narrow(x, int(v.Aux))
	case Less:
		if v.Aux == Signed {
			return b.SignedLess(x, y)
		}
		return b.Less(x, y)
	case Equal:
		return b.Equal(x, y)
	case Not:
		return b.Not(x)
	case And:
		return b.And(x, y)
	case Or:
		return b.Or(x, y)
	case Select:
		return b.Select(x, y, z)
	case Get:
		return b.Get(x, y, int(v.Aux))
	case Len:
		return b.Len(x)
	}
	return b.intern(node{op: v.Op, bits: v.Bits, aux: v.Aux, x: x, y: y, z: z, v: v.Var, source: v.Source})
}

// Reached says, for each block of an entry point, whether control can get there.
func (s *Supposition) Reached(entry *Entry) []bool { return s.reached(entry, nil) }

func (s *Supposition) reached(entry *Entry, reverting []bool) []bool {
	reached := make([]bool, len(entry.Blocks))
	for i, block := range entry.Blocks {
		reached[i] = i == 0
		for _, pred := range block.Preds {
			reached[i] = reached[i] || reached[pred.Index]
		}
		reached[i] = reached[i] && (reverting == nil || !reverting[i]) && (block.Cond == nil || !s.Of(block.Cond).IsZero())
	}
	return reached
}

// Live says, for each block of an entry point, whether a run that succeeds can pass it.
func (s *Supposition) Live(entry *Entry) []bool { return s.live(entry, nil) }

// LiveChecked is Live where a checked subtraction from zero reverts too.
func (s *Supposition) LiveChecked(entry *Entry) []bool {
	reverting := make([]bool, len(entry.Blocks))
	for _, op := range entry.Ops {
		if op.Kind == Compute && op.Opcode == Sub && op.Checked && !op.Signed && s.Of(op.X).IsZero() && !s.Of(op.Y).IsZero() {
			reverting[op.Block.Index] = true
		}
	}
	return s.live(entry, reverting)
}

func (s *Supposition) live(entry *Entry, reverting []bool) []bool {
	reached, live := s.reached(entry, reverting), make([]bool, len(entry.Blocks))
	if entry.Exit == nil {
		return live
	}
	live[entry.Exit.Index] = reached[entry.Exit.Index]
	for i := len(live) - 1; i > 0; i-- {
		for _, pred := range entry.Blocks[i].Preds {
			live[pred.Index] = live[pred.Index] || live[i] && reached[pred.Index]
		}
	}
	return live
}

// valueMap is a small hash table. Suppositions are many and short-lived, and Go's map costs three times as much.
type valueMap struct {
	slots []pair
	count int
}

type pair struct{ key, value *Value }

func (m *valueMap) slot(key *Value) int {
	mask := len(m.slots) - 1
	at := int(uint32(key.ID)*0x9E3779B1>>8) & mask
	for m.slots[at].key != nil && m.slots[at].key != key {
		at = (at + 1) & mask
	}
	return at
}

func (m *valueMap) get(key *Value) *Value {
	if m.count == 0 {
		return nil
	}
	return m.slots[m.slot(key)].value
}

func (m *valueMap) put(key, value *Value, memory *slab.Arena[pair]) {
	if 2*m.count >= len(m.slots) {
		old := m.slots
		m.slots = memory.Make(max(8, 4*len(old)))
		for _, known := range old {
			if known.key != nil {
				m.slots[m.slot(known.key)] = known
			}
		}
	}
	m.slots[m.slot(key)] = pair{key, value}
	m.count++
}
