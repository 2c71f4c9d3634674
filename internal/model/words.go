package model

import "github.com/assay-scan/assay/internal/nn"

// wordRows is the size of the table that tokens and their runs share by hash.
const wordRows = 1 << 14

// readWords gives each sequence the largest of each feature over its tokens. A token's features are its own
// and those of the short runs that end in it.
func (h *Head) readWords(p *nn.Pass, sequences [][]int32) *nn.Tensor {
	lookups, lengths := make([]nn.Lookup, max(1, h.Runs)), make([]int, len(sequences))
	for i, ids := range sequences {
		lengths[i] = len(ids)
		for at := range ids {
			hash := uint32(ids[at])
			for back := range lookups {
				if back > 0 {
					hash = (hash*0x9e3779b1 + uint32(ids[max(at-back, 0)]) + 1) * 0x85ebca6b
					hash ^= hash >> 15
				}
				lookups[back].Rows = append(lookups[back].Rows, int32(hash%wordRows))
			}
		}
	}
	for i := range lookups {
		lookups[i].Table, lookups[i].Fixed = h.words, -1
	}
	return nn.Pool(p, nn.Embed(p, lookups...), lengths, nn.MaxPooling)
}
