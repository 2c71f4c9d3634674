package ir

import "testing"

func TestSpendStopsAtTheAllowance(t *testing.T) {
	stops := func(allowance int, costs ...int) (stopped bool) {
		defer func() { stopped = recover() != nil }()
		b := &Builder{}
		b.Allow(allowance)
		for _, cost := range costs {
			b.Spend(cost)
		}
		return false
	}
	if stops(10, 4, 5) || stops(0, 1<<30) {
		t.Error("work within the allowance was stopped")
	}
	if !stops(10, 4, 6) || !stops(10, 1000) {
		t.Error("work past the allowance went on")
	}
}
