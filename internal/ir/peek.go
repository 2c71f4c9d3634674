package ir

// Peek returns what a place holds now, without recording a read. Compiled code loads a whole slot to read or write one part of it.
func (f *Flow) Peek(place *Value) *Value {
	if place.Op == Select {
		return f.Select(place.X, f.Peek(place.Y), f.Peek(place.Z))
	}
	return f.content(place)
}
