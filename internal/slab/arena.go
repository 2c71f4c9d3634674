package slab

const arenaBlock = 128

// Arena is like Of, but keeps its blocks, so that they can be used again once all of its values are dead.
// Memory that is still in the cache costs far less than fresh memory. The zero value is ready to use.
type Arena[T any] struct {
	blocks [][]T
	used   int // blocks handed out, in part or whole
	free   []T
}

// New returns a pointer to a zero value.
func (a *Arena[T]) New() *T {
	if len(a.free) == 0 {
		a.grow()
	}
	value := &a.free[0]
	a.free = a.free[1:]
	return value
}

// Make returns n zero values, with no room to append in place.
func (a *Arena[T]) Make(n int) []T {
	if n > arenaBlock {
		return make([]T, n)
	}
	if len(a.free) < n {
		a.grow()
	}
	values := a.free[:n:n]
	a.free = a.free[n:]
	return values
}

func (a *Arena[T]) grow() {
	if a.used == len(a.blocks) {
		a.blocks = append(a.blocks, make([]T, arenaBlock))
	}
	a.free = a.blocks[a.used]
	a.used++
}

// Reset takes back every value.
func (a *Arena[T]) Reset() {
	for _, block := range a.blocks[:a.used] {
		clear(block)
	}
	a.used, a.free = 0, nil
}
