package train

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
)

// search trains each candidate, and returns the one with the best macro F1 on the validation files.
func (t *training) search(ctx context.Context) (best *model.Model, err error) {
	for _, c := range t.candidates {
		for _, name := range c.headNames() { // before any long work
			if _, err := t.columnsOf(c.Heads[name]); err != nil {
				return nil, within("heads."+name, err)
			}
		}
	}
	for i, c := range t.candidates {
		m, err := t.newModel(c.Recipe)
		if err != nil {
			return nil, err
		}
		trial := Trial{Choice: strings.Join(c.choice, ", ")}
		var curves []Curve
		for _, name := range c.headNames() {
			h := &headTraining{training: t, HeadRecipe: c.Heads[name], model: m, tuned: c.Tune, title: name}
			if len(t.candidates) > 1 {
				h.title = fmt.Sprintf("%s, candidate %d of %d", name, i+1, len(t.candidates))
			}
			figures, err := h.run(ctx, name)
			if err != nil {
				return nil, err
			}
			m.Heads, trial.Heads, curves = append(m.Heads, h.head), append(trial.Heads, figures), append(curves, h.curves...)
		}
		if t.card.Trials = append(t.card.Trials, trial); best == nil || trial.score() > t.card.Trials[t.card.Best].score() {
			best, t.card.Best, t.card.Curves = m, i, curves
		}
	}
	return best, nil
}

// columnsOf returns the places, among the data's labels, of those that a head learns.
func (t *training) columnsOf(h HeadRecipe) (columns []int, err error) {
	known := t.corpus.labels
	for column, label := range known {
		if (h.Kind == "" || kindOf(label) == h.Kind) && (len(h.Labels) == 0 || slices.Contains(h.Labels, label)) {
			columns = append(columns, column)
		}
	}
	if len(columns) == 0 || len(columns) < len(h.Labels) {
		return nil, fmt.Errorf("its kind and labels do not fit the data's labels, which are %s: change them, or use --labels rules", strings.Join(known, ", "))
	}
	for label := range h.Suspect {
		if !slices.Contains(nn.Pick(known, columns), label) {
			return nil, fmt.Errorf("suspect names %q, which is not one of its labels", label)
		}
	}
	return columns, nil
}
