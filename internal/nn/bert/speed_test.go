package bert_test

import (
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/fit"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

// These time one core. bench/nn compares with other engines.

func reportBest(b *testing.B, tokens float64, work func()) {
	best := 0.0
	for b.Loop() {
		before := b.Elapsed()
		work()
		best = max(best, tokens/(b.Elapsed()-before).Seconds())
	}
	b.ReportMetric(best, "best-tokens/s")
}

func sequencesOf128(count int) [][]int32 {
	return slices.Repeat([][]int32{slices.Repeat([]int32{50}, 128)}, count)
}

func BenchmarkEncode(b *testing.B) {
	base := bert.Compact()
	base.Layers, base.Width, base.Heads, base.Inner = 6, 768, 12, 3072
	for name, config := range map[string]bert.Config{"compact": bert.Compact(), "base": base} {
		b.Run(name, func(b *testing.B) {
			model := nntest.Must(bert.New(config, nntest.Model(bert.BERT).Tokenizer, nntest.Random()))
			p, sequences := nn.NewPass(kernel.Int8), sequencesOf128(4)
			reportBest(b, 512, func() {
				p.Infer()
				model.Encode(p, sequences)
			})
		})
	}
}

func BenchmarkTrainCompact(b *testing.B) {
	random, sequences := nntest.Random(), sequencesOf128(8)
	task := nntest.Must(nntest.Must(bert.New(bert.Compact(), nntest.Model(bert.BERT).Tokenizer, random)).MaskedLM(random))
	trainer := nntest.Must(fit.New(task.Params(), fit.Settings{Steps: 1 << 30, Rate: 1e-6}, kernel.TrainingFormat(), 1))
	reportBest(b, 1024, func() { nntest.Must(trainer.Step(task.Parts(sequences, 1, random))) })
}
