package train

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/assay-scan/assay/internal/model"
)

// modelFiles are all that training writes, and so all that it may replace.
var modelFiles = []string{
	model.ManifestFile, "heads.safetensors", "model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json",
	cardFile, curveFile, recordFile,
}

// output is a model's folder, which appears whole or not at all.
type output struct {
	folder, work string
	replace      bool
	held         *flock.Flock
}

func newOutput(folder string, replace bool) (*output, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		folder = target
	}
	o := &output{folder: folder, work: folder + ".training", replace: replace}
	return o, o.check()
}

func (o *output) check() error {
	entries, err := os.ReadDir(o.folder)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	_, err = os.Stat(filepath.Join(o.folder, model.ManifestFile))
	for _, entry := range entries {
		if err != nil || !slices.Contains(modelFiles, entry.Name()) {
			return fmt.Errorf("%s holds %s, which training did not write: name a new folder", o.folder, entry.Name())
		}
	}
	if !o.replace {
		return fmt.Errorf("%s already holds a model: name another folder, or give --replace", o.folder)
	}
	return nil
}

// lock claims the folder of the work, which is removed at the end, and so must be training's own.
func (o *output) lock() error {
	path := filepath.Join(o.work, "assay.lock")
	if entries, _ := os.ReadDir(o.work); len(entries) > 0 {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s is needed for the work, and holds other files", o.work)
		}
	}
	if err := os.MkdirAll(o.work, 0o777); err != nil {
		return err
	}
	o.held = flock.New(path)
	if locked, err := o.held.TryLock(); err != nil || locked {
		return err
	}
	return fmt.Errorf("another training is writing %s", o.folder)
}

func (o *output) unlock() { _ = o.held.Unlock() } // the process's end frees it too

func (o *output) commit(write func(folder string) error) error {
	draft, old := filepath.Join(o.work, "new"), filepath.Join(o.work, "old")
	if err := errors.Join(os.RemoveAll(draft), os.RemoveAll(old)); err != nil {
		return err
	}
	if err := write(draft); err != nil {
		return err
	}
	if err := o.check(); err != nil { // hours may have passed
		return err
	}
	if err := os.Rename(o.folder, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(draft, o.folder); err != nil {
		return errors.Join(err, os.Rename(old, o.folder))
	}
	o.unlock()
	return os.RemoveAll(o.work)
}
