package bert

import (
	"fmt"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/weights"
)

// naming is what a family calls its weights in transformers.
type naming struct {
	class, layer                 string
	qkv                          [3]string
	merge, attentionNorm         string
	expand, contract, outputNorm string
	transform, headNorm          string
	decoderWeight, decoderBias   string
}

func bertNaming(class, transform, headNorm, head string) naming {
	return naming{
		class: class, layer: "encoder.layer.",
		qkv:   [3]string{"attention.self.query", "attention.self.key", "attention.self.value"},
		merge: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
		expand: "intermediate.dense", contract: "output.dense", outputNorm: "output.LayerNorm",
		transform: head + transform, headNorm: head + headNorm, decoderWeight: head + "decoder.weight", decoderBias: head + "bias",
	}
}

var namings = map[Family]naming{
	BERT:    bertNaming("Bert", "transform.dense", "transform.LayerNorm", "cls.predictions."),
	RoBERTa: bertNaming("Roberta", "dense", "layer_norm", "lm_head."),
	DistilBERT: {
		class: "DistilBert", layer: "transformer.layer.",
		qkv:   [3]string{"attention.q_lin", "attention.k_lin", "attention.v_lin"},
		merge: "attention.out_lin", attentionNorm: "sa_layer_norm",
		expand: "ffn.lin1", contract: "ffn.lin2", outputNorm: "output_layer_norm",
		transform: "vocab_transform", headNorm: "vocab_layer_norm", decoderWeight: "vocab_projector.weight", decoderBias: "vocab_projector.bias",
	},
}

const wordsName = "embeddings.word_embeddings.weight"

// part is a parameter with its names in a file. With several names, each has an equal share of its rows.
type part struct {
	param *nn.Param
	names []string
}

func pair(weight, bias *nn.Param, prefix string, names ...string) []part {
	parts := []part{{param: weight}, {param: bias}}
	for _, name := range names {
		parts[0].names = append(parts[0].names, prefix+name+".weight")
		parts[1].names = append(parts[1].names, prefix+name+".bias")
	}
	return parts
}

func (m *Model) encoderParts() []part {
	parts := []part{{m.words, []string{wordsName}}, {m.positions, []string{"embeddings.position_embeddings.weight"}}}
	if m.types != nil {
		parts = append(parts, part{m.types, []string{"embeddings.token_type_embeddings.weight"}})
	}
	parts = append(parts, pair(m.norm.Gain, m.norm.Bias, "", "embeddings.LayerNorm")...)
	n := namings[m.Config.Family]
	for i, l := range m.layers {
		add := func(weight, bias *nn.Param, names ...string) {
			parts = append(parts, pair(weight, bias, fmt.Sprint(n.layer, i, "."), names...)...)
		}
		add(l.qkv.Weight, l.qkv.Bias, n.qkv[:]...)
		add(l.merge.Weight, l.merge.Bias, n.merge)
		add(l.attentionNorm.Gain, l.attentionNorm.Bias, n.attentionNorm)
		add(l.expand.Weight, l.expand.Bias, n.expand)
		add(l.contract.Weight, l.contract.Bias, n.contract)
		add(l.outputNorm.Gain, l.outputNorm.Bias, n.outputNorm)
	}
	return parts
}

func (m *Model) headParts() []part {
	if m.head == nil {
		return nil
	}
	n, h := namings[m.Config.Family], m.head
	parts := append(pair(h.transform.Weight, h.transform.Bias, "", n.transform), pair(h.norm.Gain, h.norm.Bias, "", n.headNorm)...)
	parts = append(parts, part{h.decoder.Bias, []string{n.decoderBias}})
	if !m.Config.Tied {
		parts = append(parts, part{h.decoder.Weight, []string{n.decoderWeight}})
	}
	return parts
}

func params(parts []part) (all []*nn.Param) {
	for _, p := range parts {
		all = append(all, p.param)
	}
	return all
}

// tensors views all the weights, with the encoder's names behind a prefix.
func (m *Model) tensors(prefix string) []weights.Tensor {
	return append(split(m.encoderParts(), prefix), split(m.headParts(), "")...)
}

func split(parts []part, prefix string) (all []weights.Tensor) {
	for _, p := range parts {
		for i, name := range p.names {
			t := p.param.Tensor(prefix + name)
			size := len(t.Data) / len(p.names)
			t.Shape[0] /= uint64(len(p.names))
			t.Data = t.Data[i*size:][:size]
			all = append(all, t)
		}
	}
	return all
}
