package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/fit"
)

// The words with a meaning of their own as a recipe's Encoder and Labels.
const (
	NewEncoder = "new"
	RuleLabels = "rules"
)

// Recipe is all that decides a training but the contracts. docs/training.md describes each key.
type Recipe struct {
	Name string `toml:"name"`
	Seed uint64 `toml:"seed"`

	// Encoder is a folder, a name on the hub, NewEncoder, or empty for the built-in one.
	Encoder string `toml:"encoder"`
	// Labels is a table's path, RuleLabels, or empty for each folder's table, and the rules where there is none.
	Labels string       `toml:"labels"`
	Read   passage.View `toml:"read"`
	Pool   string       `toml:"pool"`
	Tune   bool         `toml:"tune"`

	// Sample, unless it is 0, is how many files of each folder are used, and PerFamily how many of a clone family.
	Sample    int `toml:"sample"`
	PerFamily int `toml:"per_family"`
	// Renamed is the share of the training files that also get a copy with made-up names.
	Renamed float64 `toml:"renamed"`

	New      EncoderShape          `toml:"new"`
	Pretrain *Pretraining          `toml:"pretrain,omitempty"`
	Heads    map[string]HeadRecipe `toml:"heads,omitempty"`
	// Grid has tables of keys with the values to try. Each stands for all its combinations.
	Grid []map[string][]any `toml:"grid,omitempty"`

	document document
}

// EncoderShape is that of an encoder trained from nothing.
type EncoderShape struct {
	Layers     int     `toml:"layers"`
	Width      int     `toml:"width"`
	Heads      int     `toml:"heads"`
	Inner      int     `toml:"inner"`
	Vocabulary int     `toml:"vocabulary"`
	Dropout    float64 `toml:"dropout"`
}

// Schedule is one run of AdamW.
type Schedule struct {
	Epochs float64 `toml:"epochs"`
	Batch  int     `toml:"batch"`
	Rate   float64 `toml:"rate"`
	// Warmup is the share of the steps over which the rate rises. It then falls to 0, unless it is Constant.
	Warmup      float64 `toml:"warmup"`
	Constant    bool    `toml:"constant,omitempty"`
	WeightDecay float64 `toml:"weight_decay"`
}

func (s Schedule) steps(examples int) int {
	return max(1, int(s.Epochs*float64(examples))/s.Batch)
}

func (s Schedule) settings(steps int, seed uint64) fit.Settings {
	return fit.Settings{
		Steps: steps, Rate: s.Rate, Warmup: int(s.Warmup * float64(steps)), ConstantRate: s.Constant,
		WeightDecay: s.WeightDecay, Clip: 1, Seed: seed,
	}
}

func (s Schedule) check() error {
	const mostEpochs, largestBatch = 10_000, 1 << 16
	if !(s.Epochs > 0 && s.Epochs <= mostEpochs && s.Batch > 0 && s.Batch <= largestBatch && s.Rate > 0) {
		return fmt.Errorf("epochs (up to %d), batch (up to %d) and rate must be above 0", mostEpochs, largestBatch)
	}
	if !isShare(s.Warmup) || !(s.WeightDecay >= 0) {
		return errors.New("warmup is a share from 0 to 1, and weight_decay cannot be negative")
	}
	return nil
}

// Pretraining teaches an encoder on single functions.
type Pretraining struct {
	Schedule
	// Masked is the share of the tokens that are hidden.
	Masked float64 `toml:"masked"`
	// Findings weighs a second task: to tell from a function's vector what the rules find in it.
	Findings float64 `toml:"findings"`
	// Favour is how many times an epoch has a function with a finding. One with a rare finding comes more often still.
	Favour int `toml:"favour"`
}

// HeadRecipe trains one head.
type HeadRecipe struct {
	// Kind chooses among the data's labels, and Labels may narrow them.
	Kind   finding.Kind `toml:"kind,omitempty"`
	Labels []string     `toml:"labels,omitempty"`
	model.Shape
	// Facts adds to the inputs which rules found something.
	Facts bool `toml:"facts,omitempty"`

	Schedule
	// Chunk, unless it is 0, spends all the epochs on that many contracts before it takes the next.
	Chunk int `toml:"chunk,omitempty"`
	// Loss is "cross-entropy" or "focal", which takes Gamma and Alpha.
	Loss  string  `toml:"loss"`
	Gamma float64 `toml:"gamma,omitempty"`
	Alpha float64 `toml:"alpha,omitempty"`
	// Located weighs a second loss, for the peak pool and the rules' labels: on the functions where the findings are.
	Located  float64  `toml:"located,omitempty"`
	Balanced Balanced `toml:"balanced,omitempty"`

	// Calibrate fits the scores to the validation files.
	Calibrate bool `toml:"calibrate,omitempty"`
	// Suspect has, by label, the score from which a scan reports what the rules did not.
	Suspect map[string]float64 `toml:"suspect,omitempty"`
}

// Balanced is SmartIntent's second phase: each round draws PerLabel contracts that have each label.
type Balanced struct {
	Rounds   int     `toml:"rounds"`
	PerLabel int     `toml:"per_label"`
	Epochs   int     `toml:"epochs"`
	Rate     float64 `toml:"rate"`
}

func isShare(x float64) bool { return x >= 0 && x <= 1 }

func (r *Recipe) check() error {
	_, err := nn.ParsePooling(r.Pool)
	switch err = cmp.Or(err, r.Read.Check()); {
	case err != nil:
		return err
	case (r.Pretrain == nil) == (len(r.Heads) == 0):
		return errors.New("a recipe has either [pretrain] or [heads.NAME]")
	case r.Tune && len(r.Heads) != 1:
		return errors.New("tune needs exactly one head")
	case r.Sample < 0 || r.PerFamily < 0 || !isShare(r.Renamed):
		return errors.New("sample and per_family cannot be negative, and renamed is a share from 0 to 1")
	case r.Pretrain != nil && len(r.Grid) > 0:
		return errors.New("a grid is searched on validation F1, so it needs a head")
	case r.Pretrain != nil && !(r.Pretrain.Masked > 0 && r.Pretrain.Masked < 1 && r.Pretrain.Findings >= 0 && r.Pretrain.Favour <= 100):
		return errors.New("pretrain: masked is a share between 0 and 1, findings cannot be negative, and favour is at most 100")
	case r.Pretrain != nil:
		return within("pretrain", r.Pretrain.check())
	}
	for _, name := range r.headNames() {
		if err := r.Heads[name].check(r.Tune); err != nil {
			return within("heads."+name, err)
		}
	}
	return nil
}

func (r *Recipe) headNames() []string { return slices.Sorted(maps.Keys(r.Heads)) }

func (h HeadRecipe) check(tuned bool) error {
	switch b := h.Balanced; {
	case h.Kind != "" && h.Kind != finding.Vulnerability && h.Kind != finding.Intent:
		return fmt.Errorf("unknown kind %q: use vulnerability or intent", h.Kind)
	case h.Loss != "cross-entropy" && h.Loss != "focal":
		return fmt.Errorf("unknown loss %q: use cross-entropy or focal", h.Loss)
	case h.Loss == "focal" && !(h.Gamma >= 0 && h.Alpha > 0 && h.Alpha < 1):
		return errors.New("focal loss needs a gamma of 0 or more, and an alpha between 0 and 1")
	case h.Located != 0 && (h.Pool != "peak" || !(h.Located > 0)):
		return errors.New("located is a positive weight, and needs the peak pool")
	case tuned && (h.Highlight != nil || h.Standardise):
		return errors.New("highlight and standardise need a frozen encoder")
	case h.Chunk < 0 || b.Rounds < 0 || b.Rounds > 0 && !(b.PerLabel > 0 && b.Epochs > 0 && b.Rate > 0):
		return errors.New("chunk cannot be negative, and balanced rounds need per_label, epochs and rate")
	}
	for label, score := range h.Suspect {
		if !(score >= 0.5 && score <= 1) {
			return fmt.Errorf("suspect.%s is a score from 0.5 to 1", label)
		}
	}
	return cmp.Or(h.Check(), h.Schedule.check())
}

func within(where string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", where, err)
	}
	return nil
}
