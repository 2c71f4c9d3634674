package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/fit"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/weights"
)

// looks is how often a stage measures its held-out loss.
const looks = 12

// stage is one run of the optimiser.
type stage struct {
	name     string
	params   []*nn.Param
	tunes    bool // the encoder is among the params
	settings fit.Settings
	batch    func(step int, random *rand.Rand) []fit.Part
	heldOut  []fit.Part
}

// Curve is how a stage's loss fell.
type Curve struct {
	Stage  string  `json:"stage"`
	Points []Point `json:"points"`
}

// Point has the mean training loss since the point before, and the held-out loss at this step.
type Point struct {
	Step    int     `json:"step"`
	Loss    float64 `json:"loss"`
	HeldOut float64 `json:"held_out"`
}

// fit takes up a stage where an earlier run with the same recipe and data left it.
func (t *training) fit(ctx context.Context, s stage) (Curve, error) {
	curve, format := Curve{Stage: s.name}, kernel.FP32
	if s.tunes {
		format = kernel.TrainingFormat()
	}
	trainer, err := fit.New(s.params, s.settings, format, t.workers)
	if err != nil {
		return curve, err
	}
	t.stages++
	file := fmt.Sprint("stage-", t.stages)
	_ = weights.ReadJSON(os.DirFS(t.work), file+".json", &curve) // without it, the curve starts here
	note := ""
	after := func(report fit.Report) error {
		for n := len(curve.Points); n > 0 && curve.Points[n-1].Step >= report.Done; n-- {
			curve.Points = curve.Points[:n-1] // made after the last checkpoint
		}
		if total := s.settings.Steps; report.Done*looks/total > (report.Done-1)*looks/total {
			point := curve.add(trainer.Losses(), trainer.Evaluate(s.heldOut))
			if math.IsNaN(point.HeldOut) || math.IsInf(point.HeldOut, 0) {
				return fmt.Errorf("training diverged at step %d: lower the learning rate", report.Done)
			}
			note = fmt.Sprintf("loss %.4g, held out %.4g", point.Loss, point.HeldOut)
			if err := weights.WriteJSON(filepath.Join(t.work, file+".json"), curve); err != nil {
				return err
			}
		}
		t.progress(Step{Stage: s.name, Done: report.Done, Total: s.settings.Steps, Note: note})
		return nil
	}
	err = trainer.Run(ctx, fit.Job{Batch: s.batch, After: after, Checkpoint: filepath.Join(t.work, file+".checkpoint")})
	return curve, err
}

func (c *Curve) add(losses []float32, heldOut float64) Point {
	point := Point{Step: len(losses), HeldOut: heldOut}
	if len(c.Points) > 0 {
		losses = losses[c.Points[len(c.Points)-1].Step:]
	}
	for _, loss := range losses {
		point.Loss += float64(loss) / float64(len(losses))
	}
	c.Points = append(c.Points, point)
	return point
}
