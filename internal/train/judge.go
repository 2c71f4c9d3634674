package train

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/metrics"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/parallel"
)

// judge calibrates the head on the validation files, and measures it there and on the test files.
func (h *headTraining) judge(ctx context.Context) (figures HeadFigures, err error) {
	validation, test, encoded := h.corpus.in(validationSplit), h.corpus.in(testSplit), h.frozen
	if h.tuned {
		if encoded, err = h.encode(ctx, h.model, slices.Concat(validation, test), filepath.Join(h.work, fmt.Sprint("tuned-", h.stages))); err != nil {
			return figures, err
		}
	}
	truth, logits := h.predict(validation, encoded)
	for column := range h.head.Labels {
		if label, cases := &h.head.Labels[column], casesOf(truth, logits, column); h.Calibrate {
			label.Scale, label.Shift = calibrate(cases)
			label.SuspectUnread = trusted(label, cases)
		}
	}
	return HeadFigures{Head: h.head.Name, Validation: h.measure(truth, logits), Test: h.measure(h.predict(test, encoded))}, nil
}

func (h *headTraining) predict(examples []*example, encoded vectors) (truth, logits [][]float32) {
	truth, logits = make([][]float32, len(examples)), make([][]float32, len(examples))
	parallel.Each(h.workers, h.workers, func(worker int) {
		p := nn.NewPass(kernel.FP32)
		for i := worker; i < len(examples); i += h.workers {
			p.Infer()
			f := h.feed(examples[i:i+1], encoded)
			predicted, _ := h.forward(p, f)
			truth[i], logits[i] = f.truth, slices.Clone(predicted.Data)
		}
	})
	return truth, logits
}

func (h *headTraining) measure(truth, logits [][]float32) metrics.Report {
	scores := make([][]float32, len(logits))
	for i, row := range logits {
		for column, logit := range row {
			scores[i] = append(scores[i], float32(h.head.Labels[column].Probability(logit)))
		}
	}
	return metrics.Evaluate(nn.Pick(h.corpus.labels, h.columns), truth, scores)
}

// outcome is a logit, and whether its label held.
type outcome struct {
	logit float32
	holds bool
}

func casesOf(truth, logits [][]float32, column int) (cases []outcome) {
	for i, row := range truth {
		if isKnown(row[column]) {
			cases = append(cases, outcome{logits[i][column], row[column] == 1})
		}
	}
	return cases
}

// calibrate is Platt scaling, by damped Newton steps. A prior holds it near no change where there are few cases.
func calibrate(cases []outcome) (scale, shift float64) {
	const prior, rounds, longestStep = 2, 100, 0.25
	scale = 1
	for range rounds {
		gradScale, gradShift, curveScale, curveShift, curveBoth := prior*(scale-1), prior*shift, float64(prior), float64(prior), 0.0
		for _, c := range cases {
			z := float64(c.logit)
			p := 1 / (1 + math.Exp(-scale*z-shift))
			miss, curve := p, p*(1-p)
			if c.holds {
				miss--
			}
			gradScale, gradShift = gradScale+miss*z, gradShift+miss
			curveScale, curveShift, curveBoth = curveScale+curve*z*z, curveShift+curve, curveBoth+curve*z
		}
		determinant := curveScale*curveShift - curveBoth*curveBoth
		stepScale := (curveShift*gradScale - curveBoth*gradShift) / determinant
		stepShift := (curveScale*gradShift - curveBoth*gradScale) / determinant
		damping := max(1, math.Hypot(stepScale, stepShift)/longestStep)
		scale, shift = scale-stepScale/damping, shift-stepShift/damping
	}
	return scale, shift
}

// trusted returns the score from which the model may speak for rules that could not run,
// or 0 unless enough validation files reach it and nearly all of those have the label.
func trusted(label *model.Label, cases []outcome) float64 {
	const sure, fewest, precision = 0.95, 20, 0.9
	flagged, right := 0.0, 0.0
	for _, c := range cases {
		if label.Probability(c.logit) >= sure {
			if flagged++; c.holds {
				right++
			}
		}
	}
	if flagged >= fewest && right >= precision*flagged {
		return sure
	}
	return 0
}
