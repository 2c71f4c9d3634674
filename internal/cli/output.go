package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/assay-scan/assay/internal/solidity/project"
)

// output is where a report goes. A regular file is written beside its place and renamed into it,
// so that a scan that is cut short leaves the last report as it was.
type output struct {
	writer  io.Writer
	file    *os.File
	replace string // the path that file becomes, if it is temporary
	signals chan os.Signal
}

func openOutput(path string, inputs []string, stdout io.Writer) (*output, error) {
	if path == "" || path == "-" {
		return &output{writer: stdout}, nil
	}
	out, err := createOutput(path, inputs)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report to %s: %w", path, project.Cause(err))
	}
	return out, nil
}

func createOutput(path string, inputs []string) (*output, error) {
	mode := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // such as /dev/stdout, which must not be replaced
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			return &output{writer: file, file: file}, err
		}
		isOutput := func(input string) bool {
			other, err := os.Stat(input)
			return err == nil && os.SameFile(info, other)
		}
		if project.IsSource(path) || slices.ContainsFunc(inputs, isOutput) {
			return nil, errors.New("that would overwrite an input")
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode = info.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".assay-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	out := &output{writer: file, file: file, replace: path, signals: make(chan os.Signal, 1)}
	signal.Notify(out.signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if received, interrupted := <-out.signals; interrupted {
			_ = os.Remove(temporary)
			os.Exit(128 + int(received.(syscall.Signal))) // as a shell reports death by that signal
		}
	}()
	return out, nil
}

func (o *output) commit() error {
	if o.replace == "" {
		return nil
	}
	if err := errors.Join(o.file.Sync(), o.file.Close()); err != nil {
		return err
	}
	return os.Rename(o.file.Name(), o.replace)
}

// discard releases the output. After commit it removes nothing.
func (o *output) discard() {
	if o.file != nil {
		_ = o.file.Close()
	}
	if o.replace != "" {
		_ = os.Remove(o.file.Name())
		signal.Stop(o.signals)
		close(o.signals)
	}
}
