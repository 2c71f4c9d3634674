package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Recovery is a use of ecrecover on which a function that changes state depends.
type Recovery struct {
	// Signer is the recovered address, Digest what was signed, and S the signature's last word, or nil.
	Signer, Digest, S *ir.Value
	// Use is the first check or write that depends on it, and Verdict the last check.
	Use, Verdict *ir.Op
	// Expected lists what the signer is compared with, zero included.
	Expected []*ir.Value
}

// Recoveries returns the first recovery of each function that has one.
func (c *Contract) Recoveries() []Recovery {
	type key struct{}
	return Keep(c, key{}, func() (found []Recovery) {
		for _, entry := range c.Entries {
			if entry.ReadOnly || entry.Kind == ir.Internal {
				continue
			}
			var r Recovery
			for _, op := range entry.Ops {
				c.noteRecovery(&r, op)
			}
			if r.Signer != nil && r.Digest != nil {
				found = append(found, r)
			}
		}
		return found
	})
}

func (c *Contract) noteRecovery(r *Recovery, op *ir.Op) {
	subject := op.Value
	if op.Kind == ir.Write && op.Place.Any&ir.FromSigner != 0 {
		subject = op.Place
	}
	if op.Kind != ir.Fail && op.Kind != ir.Branch && op.Kind != ir.Write || subject.Any&ir.FromSigner == 0 {
		return
	}
	if r.Signer == nil {
		r.Signer, r.Use = c.Find(subject, ir.FromSigner, func(v *ir.Value) bool { return v.Op == ir.Signer }), op
		if parts := r.Signer.X.Items(); len(parts) == 4 {
			r.Digest, r.S = unprefixed(parts[0]), parts[3]
		}
	}
	if op.Kind != ir.Write {
		r.Verdict = op
		c.Walk(subject, func(v *ir.Value) bool {
			if v.Op == ir.Equal && v.X.Data&ir.FromSigner != 0 {
				r.Expected = append(r.Expected, v.Y)
			} else if v.Op == ir.Equal && v.Y.Data&ir.FromSigner != 0 {
				r.Expected = append(r.Expected, v.X)
			}
			return v.Any&ir.FromSigner != 0
		})
	}
}

// unprefixed returns the hash within ERC-191's personal message, which only puts a fixed text before it.
func unprefixed(digest *ir.Value) *ir.Value {
	if digest.Op == ir.Hash && digest.X.Op == ir.Encode {
		if parts := digest.X.X.Items(); len(parts) == 2 && parts[0].Any == 0 {
			return parts[1]
		}
	}
	return digest
}

// Spent returns the writes by which a function may keep a signature from working twice: those to a variable that the
// signed digest or a check depends on. Taking from a balance is not one, since a balance can be filled again.
func (c *Contract) Spent(r Recovery) (writes []*ir.Op) {
	entry, checked := r.Use.Entry(), map[*ir.Variable]bool{}
	walker := c.Walker()
	defer walker.Done()
	note := func(v *ir.Value) bool {
		if v.Op == ir.Load {
			checked[v.Var] = true
		}
		isWrapTest := v.Op == ir.Less && v.X.Op == ir.Add && v.X.Other(v.Y) != nil
		return v.Any&ir.FromStorage != 0 && !isWrapTest
	}
	walker.All(r.Digest, note)
	for _, op := range entry.Ops {
		if op.Kind == ir.Fail || op.Kind == ir.Branch {
			walker.All(op.Value, note)
		}
	}
	debited := map[*ir.Variable]bool{}
	for _, op := range entry.Ops {
		if op.Kind == ir.Write && checked[op.Place.Var] && c.Resting(op.Place) == nil {
			writes = append(writes, op)
			debited[op.Place.Var] = debited[op.Place.Var] || Decrease(op) != nil && !c.Mentions(r.Digest, op.Place.Var)
		}
	}
	return slices.DeleteFunc(writes, func(write *ir.Op) bool { return debited[write.Place.Var] })
}

// IsTested reports whether an entry point has a condition with a simple part that matches.
func IsTested(entry *ir.Entry, matches func(atom *ir.Value) bool) (found bool) {
	for _, op := range entry.Ops {
		if !found && (op.Kind == ir.Fail || op.Kind == ir.Branch) {
			tests(op.Value, func(atom *ir.Value, _ bool) { found = found || matches(atom) })
		}
	}
	return found
}
