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
	if h.Highlight == nil {
		return vectors
	}
	rows := slices.Clone(vectors)
	for i, vector := range rows {
		if _, cosine := nearest(h.centres.Matrix, vector); 1-cosine >= h.Highlight.Distance {
			rows[i] = make([]float32, len(vector))
			kernel.Scale(rows[i], vector, h.Highlight.Scale)
		}
	}
	return rows
}

// FindCentres runs K-means, by cosine, over the vectors that the head will be trained on.
func (h *Head) FindCentres(vectors [][]float32, random *rand.Rand) {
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
