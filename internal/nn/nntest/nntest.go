// Package nntest makes tiny models for tests, and compares their numbers.
package nntest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
	"github.com/assay-scan/assay/internal/nn/weights"
)

// Families are all that package bert runs.
var Families = []bert.Family{bert.BERT, bert.DistilBERT, bert.RoBERTa}

// Texts are what the tiny tokenizers learn from.
var Texts = []string{
	"function transfer(address to, uint256 amount) public returns (bool) { balances[to] += amount; return true; }",
	"function balanceOf(address owner) public view returns (uint256) { return balances[owner]; }",
	"modifier onlyOwner() { require(msg.sender == owner); _; }",
	"event Transfer(address indexed from, address indexed to, uint256 amount);",
	"function mint(uint256 amount) public onlyOwner { balances[owner] += amount; }",
}

// Random is seeded.
func Random() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Must stops the test binary on an error in a test's own set-up.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Model returns the same two-layer encoder each time, with a head for masked words. Its weights are
// larger than a new model's, and none is 0 or 1, so that every one of them matters to the result.
func Model(family bert.Family) *bert.Model {
	config := bert.Compact()
	config.Family, config.Layers, config.Width, config.Heads, config.Inner, config.Positions = family, 2, 32, 2, 48, 72
	words := Must(tokenizer.TrainWordPiece(slices.Values(Texts), 120, true))
	if family == bert.RoBERTa {
		words = Must(tokenizer.TrainBPE(slices.Values(Texts), 330))
	}
	random := Random()
	model := Must(bert.New(config, words, random))
	for _, w := range Must(model.MaskedLM(random)).Params() {
		for i := range w.Data {
			w.Data[i] += float32(random.NormFloat64()) / 6
		}
	}
	return model
}

// Folder saves Model in a new temporary folder.
func Folder(tb testing.TB, family bert.Family) string {
	tb.Helper()
	folder := tb.TempDir()
	if err := Model(family).Save(folder, weights.Float32); err != nil {
		tb.Fatal(err)
	}
	return folder
}

// Sequences encodes texts for a model.
func Sequences(model *bert.Model, texts ...string) (sequences [][]int32) {
	for _, text := range texts {
		sequences = append(sequences, model.Tokenizer.Windows(text, model.Config.MaxLength())...)
	}
	return sequences
}

// Difference compares two vectors: the largest gap between two values, the distance as a share of
// want's length, and the cosine. Each is NaN if a value is, so test that they are within a bound.
func Difference(got, want []float32) (largest, relative, cosine float64) {
	if len(got) != len(want) {
		return math.NaN(), math.NaN(), math.NaN()
	}
	var gaps, gots, wants, products float64
	for i := range want {
		g, w := float64(got[i]), float64(want[i])
		largest = max(largest, math.Abs(g-w))
		gaps, gots, wants, products = gaps+(g-w)*(g-w), gots+g*g, wants+w*w, products+g*w
	}
	return largest, math.Sqrt(gaps / wants), products / math.Sqrt(gots*wants)
}

// Near fails a test unless got's distance from want is within a share of want's length.
func Near(tb testing.TB, what string, got, want []float32, share float64) {
	tb.Helper()
	if _, relative, _ := Difference(got, want); !(relative <= share) && !slices.Equal(got, want) {
		tb.Errorf("%s is off by %.2g of its length, want at most %g", what, relative, share)
	}
}
