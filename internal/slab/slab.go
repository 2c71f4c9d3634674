// Package slab allocates many small values of one type in a few large blocks.
package slab

const (
	firstBlock = 16
	lastBlock  = 128
)

// Of hands out zeroed values. A block is collected once none of its values is in use.
// The zero value is ready to use.
type Of[T any] struct {
	free []T
	size int
}

// New returns a pointer to a zero value.
func (s *Of[T]) New() *T {
	if len(s.free) == 0 {
		s.grow(1)
	}
	value := &s.free[0]
	s.free = s.free[1:]
	return value
}

// Make returns n zero values, with no room to append in place.
func (s *Of[T]) Make(n int) []T {
	if n == 0 {
		return nil
	}
	if len(s.free) < n {
		s.grow(n)
	}
	values := s.free[:n:n]
	s.free = s.free[n:]
	return values
}

// Clone returns a copy of values.
func (s *Of[T]) Clone(values []T) []T {
	clone := s.Make(len(values))
	copy(clone, values)
	return clone
}

// grow doubles the block size, so that small inputs waste little.
func (s *Of[T]) grow(need int) {
	s.size = min(max(2*s.size, firstBlock), lastBlock)
	s.free = make([]T, max(s.size, need))
}
