// Package bert runs and trains BERT, DistilBERT and RoBERTa encoders, and keeps them in Hugging Face's format.
package bert

import (
	"fmt"
	"math/rand/v2"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
)

// Model is an encoder with its tokenizer. Any number of passes may run it at once.
type Model struct {
	Config    Config
	Tokenizer *tokenizer.Tokenizer

	words, positions, types *nn.Param // types is nil for DistilBERT
	norm                    nn.LayerNorm
	layers                  []layer
	head                    *wordHead // nil if the weights came without one
}

type layer struct {
	qkv, merge, expand, contract nn.Linear
	attentionNorm, outputNorm    nn.LayerNorm
}

// wordHead predicts masked words.
type wordHead struct {
	transform, decoder nn.Linear
	norm               nn.LayerNorm
}

// initialDeviation is that of every new matrix, as in the papers.
const initialDeviation = 0.02

// New returns an untrained encoder for a tokenizer, which sets c.Vocabulary and c.Pad.
func New(c Config, t *tokenizer.Tokenizer, random *rand.Rand) (*Model, error) {
	c.Vocabulary, c.Pad = t.Size(), int(t.Pad)
	if c.Family == DistilBERT {
		c.TokenTypes, c.Epsilon = 0, distilEpsilon
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	m := allocate(c, t)
	for _, w := range m.Params() {
		if !w.IsVector() {
			w.Normal(random, initialDeviation)
		}
	}
	return m, nil
}

func allocate(c Config, t *tokenizer.Tokenizer) *Model {
	m := &Model{
		Config: c, Tokenizer: t, layers: make([]layer, c.Layers),
		words: nn.NewMatrix(c.Vocabulary, c.Width), positions: nn.NewMatrix(c.Positions, c.Width),
	}
	m.norm = m.newNorm()
	if c.TokenTypes > 0 {
		m.types = nn.NewMatrix(c.TokenTypes, c.Width)
	}
	for i := range m.layers {
		m.layers[i] = layer{
			qkv: nn.NewLinear(c.Width, 3*c.Width), merge: nn.NewLinear(c.Width, c.Width), attentionNorm: m.newNorm(),
			expand: nn.NewLinear(c.Width, c.Inner), contract: nn.NewLinear(c.Inner, c.Width), outputNorm: m.newNorm(),
		}
	}
	return m
}

func (m *Model) newNorm() nn.LayerNorm {
	return nn.NewLayerNorm(m.Config.Width, float32(m.Config.Epsilon))
}

func (m *Model) allocateHead() {
	c := &m.Config
	m.head = &wordHead{
		transform: nn.NewLinear(c.Width, c.Width), norm: m.newNorm(),
		decoder: nn.Linear{Weight: m.words, Bias: nn.NewVector(c.Vocabulary)},
	}
	if !c.Tied {
		m.head.decoder.Weight = nn.NewMatrix(c.Vocabulary, c.Width)
	}
}

// Params lists the encoder's weights, without the head for masked words.
func (m *Model) Params() []*nn.Param { return params(m.encoderParts()) }

// Encode returns the last layer's vector for each id, packed, and the length of each sequence.
// None may be longer than Config.MaxLength.
func (m *Model) Encode(p *nn.Pass, sequences [][]int32) (x *nn.Tensor, lengths []int) {
	c, lengths := &m.Config, Lengths(sequences)
	dropout := float32(c.Dropout)
	x = nn.Dropout(p, m.norm.Forward(p, nn.Embed(p, m.lookups(sequences)...), nil), dropout)
	for _, l := range m.layers {
		qkv := l.qkv.Forward(p, x)
		attended := nn.Attention(p, qkv, lengths, c.Heads, float32(c.AttentionDropout))
		merged := l.merge.Forward(p, attended)
		p.Release(qkv, attended)
		if c.Family != DistilBERT {
			merged = nn.Dropout(p, merged, dropout)
		}
		middle := l.attentionNorm.Forward(p, merged, x)
		p.Release(x, merged)

		inner := l.expand.ForwardGELU(p, middle)
		outer := nn.Dropout(p, l.contract.Forward(p, inner), dropout)
		x = l.outputNorm.Forward(p, outer, middle)
		p.Release(middle, inner, outer)
	}
	return x, lengths
}

func (m *Model) lookups(sequences [][]int32) []nn.Lookup {
	c := &m.Config
	words := nn.Lookup{Table: m.words, Fixed: int32(c.Pad)}
	positions := nn.Lookup{Table: m.positions, Fixed: int32(c.firstPosition()) - 1}
	for _, ids := range sequences {
		if len(ids) > c.MaxLength() {
			panic(fmt.Sprintf("bert: a sequence of %d ids, but the encoder reads %d", len(ids), c.MaxLength()))
		}
		words.Rows = append(words.Rows, ids...)
		next := int32(c.firstPosition())
		for _, id := range ids {
			if c.Family == RoBERTa && id == words.Fixed { // it gives padding a position of its own
				positions.Rows = append(positions.Rows, positions.Fixed)
				continue
			}
			positions.Rows = append(positions.Rows, next)
			next++
		}
	}
	if m.types == nil {
		return []nn.Lookup{words, positions}
	}
	return []nn.Lookup{words, {Table: m.types, Rows: make([]int32, len(words.Rows)), Fixed: -1}, positions}
}

// Lengths returns the length of each sequence.
func Lengths(sequences [][]int32) []int {
	lengths := make([]int, len(sequences))
	for i, ids := range sequences {
		lengths[i] = len(ids)
	}
	return lengths
}
