package slab

import "testing"

func TestArenaHandsOutZeroedValuesAgainAfterReset(t *testing.T) {
	var arena Arena[int]
	first := arena.New()
	*first = 7
	for range 3 * arenaBlock {
		*arena.New() = 7
		arena.Make(3)[2] = 7
	}
	arena.Reset()
	if again := arena.New(); again != first || *again != 0 {
		t.Errorf("got %p holding %d, want %p holding 0", again, *again, first)
	}
	for range 3 * arenaBlock {
		if values := arena.Make(3); values[2] != 0 || cap(values) != 3 {
			t.Fatalf("got %v with room for %d", values, cap(values))
		}
	}
}
