package label

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// runner is a voter that runs an installed tool.
type runner struct {
	tool      Tool
	path      string
	settings  *Settings
	compilers *compilers
}

func (t Tool) locate() (path string, err error) {
	names := t.analyser().programs
	for _, name := range names {
		if path, err := findProgram(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: there is no %q on the PATH", t, names[0])
}

// Installed returns assay and the tools that are on the PATH.
func Installed() (tools []Tool) {
	for _, tool := range Tools() {
		if tool == Assay {
			tools = append(tools, tool)
		} else if _, err := tool.locate(); err == nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (r *runner) vote(ctx context.Context, s *subject) (Ballot, error) {
	text, err := r.inWorkspace(ctx, func(ctx context.Context, w *workspace) (string, error) {
		w.contract, w.program = s.contract, newProgram(s)
		return r.tool.analyser().run(ctx, w)
	})
	if _, isMachines := errors.AsType[machineError](err); isMachines {
		return Ballot{}, err
	}
	var found report
	if err == nil {
		found, err = r.tool.analyser().read(text)
	}
	return ballotOf(r.tool, found, err), ctx.Err()
}

// version returns the last line that the tool prints of it, or "".
func (r *runner) version(ctx context.Context) string {
	args := r.tool.analyser().version
	if args == nil {
		return ""
	}
	text, _ := r.inWorkspace(ctx, func(ctx context.Context, w *workspace) (string, error) {
		return w.execute(ctx, standardOutput, args...)
	})
	return summary(lastLine(text))
}

// inWorkspace does work within the time limit. The folder's name differs from run to run, so it is cut from what is returned.
func (r *runner) inWorkspace(ctx context.Context, work func(context.Context, *workspace) (string, error)) (string, error) {
	dir, err := os.MkdirTemp("", "assay-label-")
	if err != nil {
		return "", machineError{err}
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return "", machineError{err}
	}
	ctx, cancel := context.WithTimeout(ctx, r.settings.timeout())
	defer cancel()
	text, err := work(ctx, &workspace{runner: r, dir: dir})
	if _, isMachines := errors.AsType[machineError](err); err != nil && !isMachines {
		err = errors.New(strings.ReplaceAll(err.Error(), dir, "."))
	}
	return strings.ReplaceAll(text, dir, "."), err
}
