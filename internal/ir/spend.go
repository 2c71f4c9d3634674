package ir

// Spend counts work that visits no values, such as a pass over an entry point, against the allowance.
func (b *Builder) Spend(steps int) {
	if b.allowance > 0 {
		b.allowance = max(b.allowance-steps, 0) + 1
		b.step()
	}
}
