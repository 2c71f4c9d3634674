package label

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// machineError is a fault that says nothing of the contract or the tool, such as a full disk.
type machineError struct{ error }

func (e machineError) Unwrap() error { return e.error }

// workspace is a new folder in which one tool runs on one contract. It holds only what is written here,
// so no configuration of the contract's project can reach the tool.
type workspace struct {
	*runner
	dir         string
	contract    *record.Contract
	program     program
	environment []string
}

func (w *workspace) write(name, text string) error {
	path := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		return machineError{err}
	}
	return nil
}

func (w *workspace) writeSources() error {
	for _, file := range w.program.files {
		if err := w.write(file.name, file.text); err != nil {
			return err
		}
	}
	return w.program.err
}

// compilableSources is writeSources for a tool that needs a compiler. The right one is put first on the PATH:
// Slither, given standard JSON, starts that whatever its --solc says.
func (w *workspace) compilableSources() error {
	if err := w.writeSources(); err != nil {
		return err
	}
	solc, err := w.compilers.choose(w.contract.Compiler.Version, &w.program)
	if err != nil {
		return err
	}
	link := filepath.Join(w.dir, "solc")
	if runtime.GOOS == "windows" {
		link += ".exe"
	}
	if err := os.Symlink(solc, link); err != nil {
		return machineError{err}
	}
	w.environment = append(w.environment, "PATH="+w.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return nil
}

// searchSeconds is the budget for a tool that searches until it is told to stop. The rest is for starting and reporting.
func (w *workspace) searchSeconds() string {
	return strconv.Itoa(max(int(w.settings.timeout().Seconds()/2), 1))
}

// The files that take what a tool prints.
const (
	standardOutput = "stdout"
	standardError  = "stderr"
)

// execute runs the tool, with no shell, and returns the text of the file with its report.
// Some tools report findings by their exit status, so one that left a report has not failed for that alone.
func (w *workspace) execute(ctx context.Context, reportName string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, w.path, args...)
	command.Dir = w.dir
	command.Env = append(append(command.Environ(), "TMPDIR="+w.dir, "NO_COLOR=1"), w.environment...)
	stdout, err := os.Create(filepath.Join(w.dir, standardOutput))
	if err != nil {
		return "", machineError{err}
	}
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(w.dir, standardError))
	if err != nil {
		return "", machineError{err}
	}
	defer stderr.Close()
	command.Stdout, command.Stderr = stdout, stderr
	exit := runWithChildren(command)
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("it passed its time limit of %s", w.settings.timeout())
	case command.ProcessState == nil:
		return "", machineError{fmt.Errorf("%s did not start: %w", w.tool, exit)}
	case !command.ProcessState.Exited():
		return "", fmt.Errorf("it was ended: %w", exit)
	}
	complaints, _ := project.ReadFile(stderr.Name())
	text, err := project.ReadFile(filepath.Join(w.dir, reportName))
	switch crashed := strings.Contains(complaints, "Traceback (most recent call last)"); {
	case exit != nil && (strings.TrimSpace(text) == "" || crashed):
		return "", fmt.Errorf("it failed with %w: %s", exit, gist(complaints))
	case err != nil:
		return "", fmt.Errorf("its report cannot be read: %w", project.Cause(err))
	}
	return text, nil
}

// gist picks the line of a tool's complaints that says most: the last to name an error.
func gist(complaints string) string {
	chosen := lastLine(complaints)
	for line := range strings.Lines(complaints) {
		if strings.Contains(line, "Error: ") {
			chosen = line
		}
	}
	return chosen
}
