//go:build integration

package reference

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/nn/weights"
)

func TestBiLSTMPoolingAndLossesHavePyTorchsGradients(t *testing.T) {
	const rows, width, units, classes = 62, 24, 32, 5
	lengths, targets := []int{7, 1, 40, 7, 7}, []int32{0, 4, 2, 2, 1}
	random := nntest.Random()
	x, labels, lstm, head := nn.NewMatrix(rows, width), nn.NewMatrix(len(lengths), classes), nn.NewBiLSTM(width, units), nn.NewLinear(2*units, classes)
	x.Normal(random, 2)
	lstm.Initialise(random)
	head.Weight.Normal(random, 1)
	for i := range labels.Data {
		labels.Data[i] = float32(random.IntN(2))
	}
	named := map[string]*nn.Param{"x": x, "head.weight": head.Weight, "head.bias": head.Bias}
	for suffix, l := range map[string]nn.LSTM{"_l0": lstm.Ahead, "_l0_reverse": lstm.Back} {
		named["lstm.weight_ih"+suffix], named["lstm.bias_ih"+suffix] = l.Input.Weight, l.Input.Bias
		named["lstm.weight_hh"+suffix], named["lstm.bias_hh"+suffix] = l.Hidden.Weight, l.Hidden.Bias
	}
	folder, given := t.TempDir(), []weights.Tensor{labels.Tensor("labels")}
	for name, w := range named {
		given = append(given, w.Tensor(name))
	}
	if err := errors.Join(
		weights.Write(filepath.Join(folder, "given.safetensors"), given, nil, weights.Float32),
		weights.WriteJSON(filepath.Join(folder, "request.json"), map[string]any{"Lengths": lengths, "Classes": targets}),
	); err != nil {
		t.Fatal(err)
	}
	python(t, "reference.py", "classifier", folder)

	everyRow, perLabel := nn.Lookup{Table: x, Fixed: -1}, 1/float64(len(labels.Data))
	for row := range int32(rows) {
		everyRow.Rows = append(everyRow.Rows, row)
	}
	for _, summary := range []string{"final", "mean", "cls", "max"} {
		for name, loss := range map[string]func(*nn.Pass, *nn.Tensor) float64{
			"binary": func(p *nn.Pass, z *nn.Tensor) float64 { return nn.BinaryCrossEntropy(p, z, labels.Data, perLabel) },
			"focal": func(p *nn.Pass, z *nn.Tensor) float64 {
				return nn.Focal{Gamma: 2, Alpha: 0.25}.Loss(p, z, labels.Data, perLabel)
			},
			"softmax": func(p *nn.Pass, z *nn.Tensor) float64 { return nn.CrossEntropy(p, z, targets, 1/float64(len(targets))) },
		} {
			p, prefix := nn.NewPass(kernel.FP32), summary+"/"+name+"/"
			p.Train(random)
			vectors := lstm.Final(p, nn.Embed(p, everyRow), lengths)
			if summary != "final" {
				vectors = nn.Pool(p, lstm.Forward(p, nn.Embed(p, everyRow), lengths), lengths, nntest.Must(nn.ParsePooling(summary)))
			}
			value := loss(p, head.Forward(p, vectors))
			p.Backward()
			nntest.Near(t, prefix+"loss", []float32{float32(value)}, answer(t, folder, prefix+"loss", 1), 1e-5)
			for weight, w := range named {
				nntest.Near(t, prefix+weight, p.Grad(w).Data, answer(t, folder, prefix+weight, w.Tensor("").Shape...), 1e-5)
			}
		}
	}
}
