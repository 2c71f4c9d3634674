package fit_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/fit"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

var settings = fit.Settings{Steps: 40, Warmup: 4, Rate: 0.01, WeightDecay: 0.01, Clip: 1, Seed: 7}

type run struct {
	*fit.Trainer
	task      *bert.MaskedLM
	sequences [][]int32
	job       fit.Job
}

func newRun(s fit.Settings, checkpoint string) *run {
	model := nntest.Model(bert.BERT)
	r := &run{task: nntest.Must(model.MaskedLM(nil)), sequences: nntest.Sequences(model, nntest.Texts...)}
	r.Trainer = nntest.Must(fit.New(r.task.Params(), s, kernel.TrainingFormat(), 2))
	epochs := fit.Epochs{Examples: len(r.sequences), BatchSize: 3, Seed: s.Seed}
	r.job = fit.Job{Checkpoint: checkpoint, Batch: func(step int, random *rand.Rand) []fit.Part {
		var batch [][]int32
		for _, i := range epochs.Batch(step) {
			batch = append(batch, r.sequences[i])
		}
		return r.task.Parts(batch, r.Workers(), random)
	}}
	return r
}

// finish returns the losses and all the weights.
func (r *run) finish(t *testing.T) []float32 {
	t.Helper()
	if err := r.Run(t.Context(), r.job); err != nil {
		t.Fatal(err)
	}
	all := slices.Clone(r.Losses())
	for _, w := range r.task.Params() {
		all = append(all, w.Data...)
	}
	return all
}

func TestTrainingLowersTheLoss(t *testing.T) {
	longer := settings
	longer.Steps, longer.Rate = 500, 0.004
	r := newRun(longer, "")
	r.task.Share = 0.3
	fixedMasks := r.task.Parts(slices.Repeat(r.sequences, 8), r.Workers(), nntest.Random())
	before := r.Evaluate(fixedMasks)
	r.finish(t)
	// Knowing only how common each word is would leave about 0.7 of it.
	if after := r.Evaluate(fixedMasks); !(after < 0.5*before) || after != r.Evaluate(fixedMasks) {
		t.Errorf("the loss went from %g to %g", before, after)
	}
}

func TestTheSeedDecidesTheResult(t *testing.T) {
	other := settings
	other.Seed++
	first := newRun(settings, "").finish(t)
	if !slices.Equal(first, newRun(settings, "").finish(t)) || slices.Equal(first, newRun(other, "").finish(t)) {
		t.Error("want the same weights from the same seed, and others from another")
	}
}

func TestAKilledRunResumesExactly(t *testing.T) {
	if checkpoint := os.Getenv("FIT_TEST_CHECKPOINT"); checkpoint != "" {
		r := newRun(settings, checkpoint)
		r.job.SaveEvery = 1
		r.job.After = func(report fit.Report) error {
			switch report.Done {
			case 10:
				fmt.Println("under way")
			case settings.Steps - 1:
				_, _ = os.Stdin.Read(make([]byte, 1)) // never finish
			}
			return nil
		}
		r.finish(t)
		return
	}
	checkpoint := filepath.Join(t.TempDir(), "checkpoint")
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "FIT_TEST_CHECKPOINT="+checkpoint)
	output, input := bufio.NewReader(nntest.Must(child.StdoutPipe())), nntest.Must(child.StdinPipe())
	defer input.Close()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := output.ReadString('\n')
	if err := errors.Join(child.Process.Kill(), child.Wait()); err == nil || line != "under way\n" {
		t.Fatalf("the run said %q and ended with %v", line, err)
	}
	resumed, steps := newRun(settings, checkpoint), 0
	resumed.job.After = func(fit.Report) error { steps++; return nil }
	if !slices.Equal(resumed.finish(t), newRun(settings, "").finish(t)) || steps < 1 || steps > settings.Steps-9 {
		t.Errorf("after %d more steps, want the weights of an unbroken run", steps)
	}
}

func TestACheckpointIsOnlyForItsOwnRun(t *testing.T) {
	checkpoint := filepath.Join(t.TempDir(), "checkpoint")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first := newRun(settings, checkpoint)
	first.job.After = func(fit.Report) error { cancel(); return nil }
	if err := first.Run(ctx, first.job); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	refuses := func(r *run, want string) {
		t.Helper()
		if err := r.Run(t.Context(), r.job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	faster, otherData := settings, newRun(settings, checkpoint)
	faster.Rate, otherData.job.Data = 1, "other"
	refuses(newRun(faster, checkpoint), "it has settings")
	refuses(otherData, "it has data")
	if err := os.Truncate(checkpoint, 60000); err != nil {
		t.Fatal(err)
	}
	refuses(newRun(settings, checkpoint), "truncated")
}

// line fits one weight, whose gradient is always -1/2 × input at the start.
func line(s fit.Settings, input float32) (nn.Linear, *fit.Trainer, []fit.Part) {
	l := nn.NewLinear(1, 1)
	l.Bias.Frozen = true
	part := func(p *nn.Pass) float64 {
		return nn.BinaryCrossEntropy(p, l.Forward(p, p.Input([][]float32{{input}})), []float32{1}, 0.5)
	}
	return l, nntest.Must(fit.New(l.Params(), s, kernel.FP32, 2)), []fit.Part{part, part}
}

func TestAStepSumsItsPartsAndLeavesFrozenWeights(t *testing.T) {
	l, trainer, parts := line(fit.Settings{Steps: 10, Warmup: 4, Rate: 0.1}, 6)
	report := nntest.Must(trainer.Step(parts))
	got := []float32{float32(report.Loss), float32(report.GradNorm), l.Weight.Data[0], l.Bias.Data[0]}
	nntest.Near(t, "the loss, gradient and weights", got, []float32{math.Ln2, 3, 0.1 / 4, 0}, 1e-6)
}

func TestADivergingStepChangesNothing(t *testing.T) {
	l, trainer, parts := line(settings, float32(math.Inf(1)))
	if _, err := trainer.Step(parts); err == nil || l.Weight.Data[0] != 0 || trainer.Done() != 0 {
		t.Errorf("got %v, with the weight %v", err, l.Weight.Data[0])
	}
}

func TestEachEpochUsesEveryExample(t *testing.T) {
	epochs := fit.Epochs{Examples: 9, BatchSize: 6}
	all := slices.Concat(epochs.Batch(0), epochs.Batch(1), epochs.Batch(2))
	first, second := all[:9], all[9:]
	if slices.Equal(first, second) {
		t.Error("two epochs have one order")
	}
	slices.Sort(first)
	slices.Sort(second)
	if !slices.Equal(first, second) || len(slices.Compact(first)) != 9 {
		t.Errorf("got %v", all)
	}
}
