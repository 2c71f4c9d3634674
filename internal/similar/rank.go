package similar

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/nn/kernel"
)

// Relative is a file, or one function, that is like the target.
type Relative struct {
	File string `json:"file"`
	// Similarity runs from 0 to 1, which is the same code but for names, constants and layout.
	Similarity float64 `json:"similarity"`
	// Matches are the pairs of functions that count most. For one function, that is the relative itself.
	Matches []Match `json:"matches"`
}

// Match pairs a function of the target with the one most like it.
type Match struct {
	Target     finding.Location `json:"target"`
	Location   finding.Location `json:"location"`
	Similarity float64          `json:"similarity"`
	// Files counts the files searched that have the target's function, but for names and constants.
	Files int `json:"files"`
}

const (
	// targetShare is the part of a score that asks how much of the target a file has. The rest asks how much of the
	// file the target has, so that a copy comes before a larger contract that includes it.
	targetShare = 0.75
	// centrePrior draws the mean vector towards zero while it rests on few shapes, whose own likeness it would cancel.
	centrePrior  = 10
	shownMatches = 3
)

// Files ranks the files by their likeness to the target's functions, and returns the first few.
func (x *Index) Files(ctx context.Context, target []Function, top int) ([]Relative, error) {
	own := distinct(x.members(target))
	likeness, err := x.compare(ctx, own)
	if err != nil {
		return nil, err
	}
	var ranked []Relative
	for _, f := range x.files {
		if len(f.members) > 0 {
			ranked = keepTop(ranked, x.relate(own, f, likeness), top)
		}
	}
	return ranked, nil
}

// Functions ranks all functions by their likeness to one, which has a body, and returns the first few.
func (x *Index) Functions(ctx context.Context, target Function, top int) ([]Relative, error) {
	own := x.members([]Function{target})
	likeness, err := x.compare(ctx, own)
	if err != nil {
		return nil, err
	}
	var ranked []Relative
	for _, f := range x.files {
		for _, m := range f.members {
			match := x.match(own[0], m, likeness[m.shape][0])
			ranked = keepTop(ranked, Relative{f.name, match.Similarity, []Match{match}}, top)
		}
	}
	return ranked, nil
}

// keepTop puts a relative after those that are at least as like.
func keepTop(ranked []Relative, r Relative, top int) []Relative {
	place, _ := slices.BinarySearchFunc(ranked, r, func(other, r Relative) int {
		return cmp.Or(cmp.Compare(r.Similarity, other.Similarity), -1)
	})
	if place >= top {
		return ranked
	}
	return slices.Insert(ranked, place, r)[:min(len(ranked)+1, top)]
}

// compare returns, for each shape, its likeness to each of the target's.
func (x *Index) compare(ctx context.Context, own []member) ([][]float32, error) {
	if err := x.flush(ctx); err != nil {
		return nil, err
	}
	// All Solidity points much the same way, so the angle is taken at the mean.
	opposite := make([]float32, len(x.vectors[0]))
	for _, vector := range x.vectors {
		kernel.Add(opposite, opposite, vector)
	}
	kernel.Scale(opposite, opposite, -1/float32(len(x.vectors)+centrePrior))
	direction := func(into, vector []float32) []float32 {
		kernel.Add(into, vector, opposite)
		kernel.Scale(into, into, 1/float32(math.Sqrt(float64(kernel.Dot(into, into))+1e-20)))
		return into
	}
	targets := make([][]float32, len(own))
	for index, m := range own {
		targets[index] = direction(make([]float32, len(opposite)), x.vectors[m.shape])
	}
	likeness, scratch := make([][]float32, len(x.vectors)), make([]float32, len(opposite))
	for shape, vector := range x.vectors {
		direction(scratch, vector)
		likeness[shape] = make([]float32, len(own))
		for index, m := range own {
			// The cube keeps near copies near, and sinks what only shares a style. Only the same shape reaches 1.
			cosine := max(kernel.Dot(scratch, targets[index]), 0)
			if likeness[shape][index] = min(cosine*cosine*cosine, 0.99); int(m.shape) == shape {
				likeness[shape][index] = 1
			}
		}
	}
	return likeness, ctx.Err()
}

// weight is greater for a rare function than for one that most files have, and for a long one than for a short.
func (x *Index) weight(m member) float64 {
	return math.Log(float64(len(x.files)+2)/float64(x.holders[m.shape]+1)) * math.Sqrt(float64(x.sizes[m.shape]))
}

func (x *Index) relate(own []member, f file, likeness [][]float32) Relative {
	type pair struct {
		own, other member
		likeness   float32
	}
	pairs := make([]pair, len(own))
	var found, covered weightedMean
	for _, other := range distinct(f.members) {
		covered.add(slices.Max(likeness[other.shape]), x.weight(other))
		for index, value := range likeness[other.shape] {
			if value >= pairs[index].likeness {
				pairs[index] = pair{own[index], other, value}
			}
		}
	}
	for _, p := range pairs {
		found.add(p.likeness, x.weight(p.own))
	}
	relative := Relative{File: f.name, Similarity: round(targetShare*found.value() + (1-targetShare)*covered.value())}
	part := func(p pair) float64 { return float64(p.likeness) * x.weight(p.own) }
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(part(b), part(a)) })
	for _, p := range pairs[:min(len(pairs), shownMatches)] {
		relative.Matches = append(relative.Matches, x.match(p.own, p.other, p.likeness))
	}
	return relative
}

func (x *Index) match(own, other member, likeness float32) Match {
	return Match{own.location(), other.location(), round(float64(likeness)), x.holders[own.shape]}
}

func round(value float64) float64 { return math.Round(value*1e4) / 1e4 }

type weightedMean struct{ sum, weights float64 }

func (m *weightedMean) add(value float32, weight float64) {
	m.sum, m.weights = m.sum+float64(value)*weight, m.weights+weight
}

func (m *weightedMean) value() float64 { return m.sum / m.weights }
