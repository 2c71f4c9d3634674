package slab

import (
	"slices"
	"testing"
)

func TestValuesAreZeroAndNeverShared(t *testing.T) {
	var slab Of[int]
	var singles []*int
	var lists [][]int
	for n := range 3 * lastBlock {
		single, list := slab.New(), slab.Clone(slices.Repeat([]int{n}, n))
		if *single != 0 || cap(list) != n {
			t.Fatalf("round %d: got value %d and capacity %d", n, *single, cap(list))
		}
		*single = n
		singles, lists = append(singles, single), append(lists, list)
	}
	for n := range singles {
		if *singles[n] != n || !slices.Equal(lists[n], slices.Repeat([]int{n}, n)) {
			t.Fatalf("round %d was overwritten", n)
		}
	}
}
