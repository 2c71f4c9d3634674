package ir

import "errors"

// ErrTooMuchWork is the value of the panic by which a Builder ends work that has passed its allowance.
var ErrTooMuchWork = errors.New("the code is too intricate to finish in a reasonable time")

// Allow sets how many values walks and suppositions may visit from now on; 0 is no limit.
// Questions about values are asked from deep within rules, so a panic is the one way out of them all.
func (b *Builder) Allow(steps int) { b.allowance = steps }

func (b *Builder) step() {
	if b.allowance--; b.allowance == 0 {
		panic(ErrTooMuchWork)
	}
}

// Spend counts work that visits no values, such as a pass over an entry point, against the allowance.
func (b *Builder) Spend(steps int) {
	if b.allowance > 0 {
		b.allowance = max(b.allowance-steps, 0) + 1
		b.step()
	}
}
