package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// output is where a report goes. A scan that is cut short leaves the last report as it was.
type output struct {
	writer  io.Writer
	commit  func() error
	discard func() // releases the output; after commit it removes nothing
}

func directOutput(writer io.Writer, release func()) *output {
	return &output{writer: writer, commit: func() error { return nil }, discard: release}
}

func openOutput(path string, inputs []string, stdout io.Writer) (*output, error) {
	if path == "" || path == "-" {
		return directOutput(stdout, func() {}), nil
	}
	out, err := createOutput(path, inputs)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report to %s: %w", path, project.Cause(err))
	}
	return out, nil
}

func createOutput(path string, inputs []string) (*output, error) {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // such as /dev/stdout, which must not be replaced
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			return directOutput(file, func() { _ = file.Close() }), err
		}
		isOutput := func(input string) bool {
			other, err := os.Stat(input)
			return err == nil && os.SameFile(info, other)
		}
		if project.IsSource(path) || slices.ContainsFunc(inputs, isOutput) {
			return nil, errors.New("that would overwrite an input")
		}
	}
	draft, err := atomicfile.Create(path)
	if err != nil {
		return nil, err
	}
	return &output{writer: draft, commit: draft.Commit, discard: draft.Discard}, nil
}
