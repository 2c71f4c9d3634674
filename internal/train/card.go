package train

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/metrics"
	"github.com/assay-scan/assay/internal/nn/weights"
	"github.com/assay-scan/assay/internal/report"
)

const cardFile, curveFile, recordFile = "README.md", "loss.svg", "training.json"

// Card says how a model was made and how well it does. It names no path, since it travels with the model.
type Card struct {
	Model   string   `json:"model"`
	Folders []string `json:"folders"`
	Labels  string   `json:"labels"`
	Splits  []Split  `json:"splits"`
	// Skipped has a line for each file that was left out, with the reason.
	Skipped []string `json:"-"`
	Recipe  string   `json:"recipe"`
	// Minutes is the length of the last run, which may have resumed another, on Workers cores.
	Minutes float64 `json:"minutes"`
	Workers int     `json:"workers"`
	Trials  []Trial `json:"trials,omitempty"`
	Best    int     `json:"best"`
	Curves  []Curve `json:"curves"`
}

// Split counts one part of the data.
type Split struct {
	Name     string `json:"name"`
	Files    int    `json:"files"`
	Renamed  int    `json:"renamed_copies"`
	Families int    `json:"families"`
	Texts    int    `json:"distinct_texts"`
}

// Trial is the outcome of one choice from the grid.
type Trial struct {
	Choice string        `json:"choice"`
	Heads  []HeadFigures `json:"heads"`
}

// HeadFigures measures one head.
type HeadFigures struct {
	Head       string         `json:"head"`
	Validation metrics.Report `json:"validation"`
	Test       metrics.Report `json:"test"`
}

func (t Trial) score() (sum float64) {
	for _, head := range t.Heads {
		if f1 := head.Validation.Macro.F1; !math.IsNaN(f1) {
			sum += f1
		}
	}
	return sum
}

func (t *training) newCard(folders []string, missing []string) *Card {
	c := &Card{Labels: "the data's table", Workers: t.workers, Skipped: append(missing, t.corpus.skipped...)}
	if t.corpus.byRules {
		c.Labels = "assay's rules"
	}
	for _, folder := range folders {
		absolute, _ := filepath.Abs(folder) // it has been read
		c.Folders = append(c.Folders, filepath.Base(absolute))
	}
	shown := *t.recipe
	if shown.Labels != "" {
		shown.Labels = filepath.Base(shown.Labels)
	}
	if t.source != nil && t.source.Manifest.Digest != "" {
		shown.Encoder = t.source.Manifest.Title()
	} else if _, err := os.Stat(shown.Encoder); err == nil {
		shown.Encoder = filepath.Base(shown.Encoder)
	}
	c.Recipe = shown.String()
	for _, name := range splits {
		examples, families := t.corpus.in(name), map[string]bool{}
		split := Split{Name: name, Texts: len(t.corpus.textsOf(examples))}
		for _, e := range examples {
			if families[e.family] = true; e.renamed {
				split.Renamed++
			}
		}
		split.Files, split.Families = len(examples)-split.Renamed, len(families)
		c.Splits = append(c.Splits, split)
	}
	return c
}

func (c *Card) write(folder string) error {
	return errors.Join(
		atomicfile.WriteBytes(filepath.Join(folder, cardFile), []byte(escapeLines(c.markdown()))),
		atomicfile.WriteBytes(filepath.Join(folder, curveFile), []byte(chart(c.Curves))),
		weights.WriteJSON(filepath.Join(folder, recordFile), c),
	)
}

func escapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = report.Escape(lines[i])
	}
	return strings.Join(lines, "\n")
}

// inline makes a name stay text in Markdown, also in a table.
func inline(text string) string {
	return "`" + strings.NewReplacer("`", "'", "|", "/", "\n", " ", "\r", " ").Replace(text) + "`"
}

func (c *Card) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nTrained by `assay train` in %.0f min, with `--jobs %d`.\n\n## Data\n\n", inline(c.Model), math.Ceil(c.Minutes), c.Workers)
	fmt.Fprintf(&b, "%s, labelled by %s. %d files were left out as unreadable.\n\n", inline(strings.Join(c.Folders, ", ")), c.Labels, len(c.Skipped))
	b.WriteString("| split | files | renamed copies | clone families | distinct texts |\n| --- | --- | --- | --- | --- |\n")
	for _, s := range c.Splits {
		fmt.Fprintf(&b, "| %s | %d | %d | %d | %d |\n", s.Name, s.Files, s.Renamed, s.Families, s.Texts)
	}
	if len(c.Trials) > 0 {
		for _, head := range c.Trials[c.Best].Heads {
			split, figures := head.Shown()
			fmt.Fprintf(&b, "\n## Head %s on the %s split\n\n%s\n", inline(head.Head), split, strings.TrimSpace(figures.Markdown()))
		}
	}
	if len(c.Trials) > 1 {
		fmt.Fprintf(&b, "\n## Grid\n\nCandidate %d was kept, for its validation F1.\n\n", c.Best+1)
		b.WriteString("| | choice | head | validation macro F1 | test macro F1 | test micro F1 |\n| --- | --- | --- | --- | --- | --- |\n")
		for i, trial := range c.Trials {
			for _, h := range trial.Heads {
				fmt.Fprintf(&b, "| %d | %s | %s | %.3f | %.3f | %.3f |\n", i+1, inline(trial.Choice+" "), inline(h.Head), h.Validation.Macro.F1, h.Test.Macro.F1, h.Test.Micro.F1)
			}
		}
	}
	fmt.Fprintf(&b, "\n## Loss\n\n![Training and held-out loss](%s)\n\n## Recipe\n\n", curveFile)
	for line := range strings.Lines(c.Recipe) {
		b.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
	}
	return b.String()
}

// Shown returns the figures of the test split, or of validation where there is none.
func (h HeadFigures) Shown() (split string, figures metrics.Report) {
	if h.Test.Rows == 0 {
		return validationSplit, h.Validation
	}
	return testSplit, h.Test
}
