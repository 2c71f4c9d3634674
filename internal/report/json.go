package report

import (
	"bufio"
	"encoding/json"
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

// writeJSON writes a value after a prefix: on one line, or indented to lie at the given margin.
func writeJSON(out *bufio.Writer, prefix string, value any, margin string) error {
	var encoded []byte
	var err error
	if margin == "" {
		encoded, err = json.Marshal(value)
	} else {
		encoded, err = json.MarshalIndent(value, margin, "  ")
	}
	if err != nil {
		return err
	}
	_, _ = out.WriteString(prefix)
	_, err = out.Write(EscapeJSON(encoded))
	return err
}

// WriteJSONLine writes a value on one line, in which no text can act on a terminal.
func WriteJSONLine(out *bufio.Writer, value any) error {
	if err := writeJSON(out, "", value, ""); err != nil {
		return err
	}
	return out.WriteByte('\n')
}

// jsonList streams the elements of an array.
type jsonList struct {
	out     *bufio.Writer
	margin  string
	started bool
}

func (l *jsonList) add(value any) error {
	prefix := ",\n" + l.margin
	if !l.started {
		l.started, prefix = true, prefix[1:]
	}
	return writeJSON(l.out, prefix, value, l.margin)
}

type jsonlFormat struct{ out *bufio.Writer }

func startJSONL(out *bufio.Writer, _ Options) format { return jsonlFormat{out} }

func (f jsonlFormat) add(result *finding.Result) error { return WriteJSONLine(f.out, result) }

func (jsonlFormat) end(*Summary) error { return nil }

type jsonFormat struct{ results jsonList }

func startJSON(out *bufio.Writer, options Options) format {
	fmt.Fprintf(out, "{\n  \"format_version\": %d,\n  \"assay_version\": %q,\n  \"results\": [", jsonVersion, options.Version)
	return &jsonFormat{jsonList{out: out, margin: "    "}}
}

func (f *jsonFormat) add(result *finding.Result) error { return f.results.add(result) }

func (f *jsonFormat) end(summary *Summary) error {
	if err := writeJSON(f.results.out, "\n  ],\n  \"summary\": ", summary, "  "); err != nil {
		return err
	}
	_, err := f.results.out.WriteString("\n}\n")
	return err
}
