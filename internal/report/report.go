// Package report writes results for people and for programs. All text in a result is hostile, and stays text.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// Options is what a report says beside the results.
type Options struct {
	Version string
	// Rules are those that ran, and Skipped those that did not.
	Rules, Skipped []*rules.Rule
	// LeftOut counts the tests and scripts that were not reported.
	LeftOut int
	// Style and MinSeverity apply to text. The other formats carry every finding.
	Style       Style
	MinSeverity finding.Level
}

// format writes one kind of report. It leaves write errors to the buffer, which remembers the first.
type format interface {
	add(result *finding.Result) error
	end(summary *Summary) error
}

var formats = []struct {
	name  string
	start func(out *bufio.Writer, options Options) format
}{
	{"text", startText}, {"json", startJSON}, {"jsonl", startJSONL}, {"sarif", startSARIF},
	{"markdown", startMarkdown}, {"html", startHTML}, {"csv", startCSV},
}

// Formats lists the names of the formats.
func Formats() []string {
	names := make([]string, len(formats))
	for index, f := range formats {
		names[index] = f.name
	}
	return names
}

// Writer keeps no result after Add. It streams all but Markdown and HTML, which open with the verdict.
type Writer struct {
	Summary Summary
	out     *bufio.Writer
	format  format
}

// NewWriter starts a report in the named format.
func NewWriter(out io.Writer, name string, options Options) (*Writer, error) {
	for _, f := range formats {
		if f.name == name {
			buffered := bufio.NewWriterSize(out, 32<<10)
			return &Writer{Summary: Summary{LeftOut: options.LeftOut}, out: buffered, format: f.start(buffered, options)}, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q: use %s", name, strings.Join(Formats(), ", "))
}

// Add writes a result through, so that a reader at the other end of a pipe need not wait.
func (w *Writer) Add(result finding.Result) error {
	w.Summary.add(&result)
	if err := w.format.add(&result); err != nil {
		return err
	}
	return w.out.Flush()
}

// Close ends the report.
func (w *Writer) Close() error {
	if err := w.format.end(&w.Summary); err != nil {
		return err
	}
	return w.out.Flush()
}

// Summary counts the results of a scan.
type Summary struct {
	Inputs   int                   `json:"inputs"`
	Partial  int                   `json:"partial"`
	Failed   int                   `json:"failed"`
	LeftOut  int                   `json:"left_out"`
	Findings map[finding.Level]int `json:"findings"`
	// Suspicions counts the findings that only the model made. They are not among Findings.
	Suspicions int `json:"suspicions"`
	Accepted   int `json:"accepted"`
}

func (s *Summary) add(result *finding.Result) {
	if s.Findings == nil {
		s.Findings = map[finding.Level]int{finding.High: 0, finding.Medium: 0, finding.Low: 0, finding.Info: 0}
	}
	s.Inputs++
	s.Accepted += len(result.Accepted)
	switch result.Status {
	case finding.Partial:
		s.Partial++
	case finding.Failed:
		s.Failed++
	}
	for _, f := range result.Findings {
		if isSuspicion(f) {
			s.Suspicions++
		} else {
			s.Findings[f.Severity]++
		}
	}
}

// Complete reports whether every input was wholly analysed.
func (s *Summary) Complete() bool { return s.Partial+s.Failed == 0 }
