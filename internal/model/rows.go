package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// Highlight is SmartIntent V1's: a vector at a cosine distance of Distance or more from the nearest
// of Clusters centres is multiplied by Scale.
type Highlight struct {
	Clusters int     `json:"clusters" toml:"clusters"`
	Distance float32 `json:"distance" toml:"distance"`
	Scale    float32 `json:"scale" toml:"scale"`
}

// Rows returns the vectors as the head takes them. Those given are not changed.
func (h *Head) Rows(vectors [][]float32) [][]float32 {
	if h.Highlight == nil && !h.Standardise {
		return vectors
	}
	rows := slices.Collect(slices.Chunk(slices.Concat(vectors...), len(vectors[0])))
	for i, row := range rows {
		if h.Standardise {
			mean, factor := h.spread.Row(0), h.spread.Row(1)
			for j := range row {
				row[j] = (row[j] - mean[j]) * factor[j]
			}
		}
		if h.Highlight == nil {
			continue
		}
		if _, cosine := nearest(h.centres.Matrix, vectors[i]); 1-cosine >= h.Highlight.Distance {
			kernel.Scale(row, row, h.Highlight.Scale)
		}
	}
	return rows
}

// Survey learns what Rows needs from a sample of the vectors that the head will be trained on.
func (h *Head) Survey(vectors [][]float32, random *rand.Rand) {
	if h.Standardise {
		h.findSpread(vectors)
	}
	if h.Highlight != nil {
		h.findCentres(vectors, random)
	}
}

func (h *Head) findSpread(vectors [][]float32) {
	const leastVariance = 1e-4
	for j := range h.spread.Cols {
		var sum, squares float64
		for _, vector := range vectors {
			sum, squares = sum+float64(vector[j]), squares+float64(vector[j])*float64(vector[j])
		}
		mean := sum / float64(len(vectors))
		h.spread.Row(0)[j], h.spread.Row(1)[j] = float32(mean), float32(1/math.Sqrt(max(squares/float64(len(vectors))-mean*mean, leastVariance)))
	}
}

// findCentres is K-means, by cosine.
func (h *Head) findCentres(vectors [][]float32, random *rand.Rand) {
	const rounds = 20
	centres := h.centres.Matrix
	for i := range centres.Rows {
		vector := vectors[random.IntN(len(vectors))]
		kernel.Scale(centres.Row(i), vector, 1/length(vector))
	}
	unit := make([]float32, centres.Cols)
	for range rounds {
		sums := mat.New(centres.Rows, centres.Cols)
		for _, vector := range vectors {
			centre, _ := nearest(centres, vector)
			kernel.Scale(unit, vector, 1/length(vector))
			kernel.Add(sums.Row(centre), sums.Row(centre), unit)
		}
		for i := range centres.Rows {
			if sum := sums.Row(i); kernel.Dot(sum, sum) > 0 { // an empty cluster stays where it is
				kernel.Scale(centres.Row(i), sum, 1/length(sum))
			}
		}
	}
}

// nearest takes centres of length 1.
func nearest(centres mat.Matrix, vector []float32) (centre int, cosine float32) {
	cosine = float32(math.Inf(-1))
	for i := range centres.Rows {
		if dot := kernel.Dot(centres.Row(i), vector); dot > cosine {
			centre, cosine = i, dot
		}
	}
	return centre, cosine / length(vector)
}

func length(vector []float32) float32 {
	return max(float32(math.Sqrt(float64(kernel.Dot(vector, vector)))), 1e-12)
}
