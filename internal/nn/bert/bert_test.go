package bert_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

func TestEveryKernelGivesTheSameEncoding(t *testing.T) {
	model := nntest.Model(bert.RoBERTa)
	task := nntest.Must(model.MaskedLM(nntest.Random()))
	sequences := nntest.Sequences(model, nntest.Texts[0]+nntest.Texts[2], nntest.Texts[3])
	run := func(set string, format kernel.Format) (hidden, gradient []float32) {
		defer kernel.Use(set)()
		p := nn.NewPass(format)
		x, _ := model.Encode(p, sequences)
		hidden = slices.Clone(x.Data)
		p.Train(nntest.Random())
		task.Parts(sequences, 1, nntest.Random())[0](p)
		p.Backward()
		for _, w := range task.Params() {
			gradient = append(gradient, p.Grad(w).Data...)
		}
		return hidden, gradient
	}
	wantHidden, wantGradient := run("go", kernel.FP32)
	for _, set := range kernel.Sets() {
		for format, share := range map[kernel.Format]float64{kernel.FP32: 1e-5, kernel.BF16: 0.02, kernel.Int16: 0.02, kernel.Int8: 0.06} {
			t.Run(set+"/"+format.String(), func(t *testing.T) {
				hidden, gradient := run(set, format)
				nntest.Near(t, "the encoding", hidden, wantHidden, share)
				if format != kernel.Int8 {
					nntest.Near(t, "the gradient", gradient, wantGradient, share)
				}
			})
		}
	}
}

func TestAVectorDoesNotDependOnItsCompany(t *testing.T) {
	for _, family := range nntest.Families {
		model := nntest.Model(family)
		together := nntest.Must(bert.NewEmbedder(model, nn.MeanPooling, kernel.Int8, 2).Texts(t.Context(), nntest.Texts))
		for i, text := range nntest.Texts {
			alone := nntest.Must(bert.NewEmbedder(model, nn.MeanPooling, kernel.Int8, 1).Texts(t.Context(), []string{text}))
			nntest.Near(t, text, together[i], alone[0], 0)
		}
		if slices.Equal(together[0], together[1]) {
			t.Error("two texts have one vector")
		}
	}
}

func TestEachDistinctSequenceIsEncodedOnce(t *testing.T) {
	model := nntest.Model(bert.BERT)
	embedder, text := bert.NewEmbedder(model, nn.MeanPooling, kernel.FP32, 0), nntest.Texts[1]
	first := nntest.Must(embedder.Texts(t.Context(), []string{text, strings.ToUpper(text), text}))
	again := nntest.Must(embedder.Texts(t.Context(), []string{text}))
	if want := len(nntest.Sequences(model, text)[0]); embedder.Encoded() != want {
		t.Errorf("%d ids were encoded, want %d", embedder.Encoded(), want)
	}
	nntest.Near(t, "the copies", slices.Concat(first[1], first[2]), slices.Concat(first[0], again[0]), 0)
}

func TestALongTextIsPooledOverAllItsTokens(t *testing.T) {
	model, text := nntest.Model(bert.DistilBERT), strings.Join(nntest.Texts, " ")
	p, windows := nn.NewPass(kernel.FP32), nntest.Sequences(model, text)
	if len(windows) < 2 {
		t.Fatal("the text is too short")
	}
	x, _ := model.Encode(p, windows)
	for _, how := range []nn.Pooling{nn.MeanPooling, nn.MaxPooling} {
		got := nntest.Must(bert.NewEmbedder(model, how, kernel.FP32, 0).Texts(t.Context(), []string{text}))
		nntest.Near(t, "the vector", got[0], nn.Pool(p, x, []int{x.Rows}, how).Data, 1e-6)
	}
}

func TestACancelledCallRemembersNothing(t *testing.T) {
	embedder := bert.NewEmbedder(nntest.Model(bert.BERT), nn.MeanPooling, kernel.FP32, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := embedder.Texts(ctx, nntest.Texts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if vectors := nntest.Must(embedder.Texts(t.Context(), nntest.Texts)); len(vectors[0]) != 32 {
		t.Errorf("got %v afterwards", vectors[0])
	}
}

func TestMaskingFollowsBERT(t *testing.T) {
	model := nntest.Model(bert.RoBERTa)
	task, random := nntest.Must(model.MaskedLM(nntest.Random())), nntest.Random()
	ids := nntest.Sequences(model, nntest.Texts[0])[0]
	var words, chosen, masks, kept float32
	for range 1000 {
		m := task.Mask(ids, random)
		words += float32(len(ids) - 2)
		for i, at := range m.Positions {
			if at == 0 || at == len(ids)-1 || m.Answers[i] != ids[at] {
				t.Fatalf("position %d was chosen, with the answer %d", at, m.Answers[i])
			}
			chosen++
			switch m.IDs[at] {
			case model.Tokenizer.Mask:
				masks++
			case ids[at]:
				kept++
			}
		}
	}
	nntest.Near(t, "the shares", []float32{chosen / words, masks / chosen, kept / chosen}, []float32{0.15, 0.8, 0.1}, 0.02)
}
