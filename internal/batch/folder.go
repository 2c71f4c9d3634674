package batch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/assay-scan/assay/internal/atomicfile"
)

// tokenFile tells a worker that it sees the very folder that the tasks are for.
const tokenFile = "assay-token"

// Folder is where tasks put their files. One process at a time gives out its tasks.
type Folder struct {
	// Path is absolute, and the same on every machine.
	Path  string
	token string
	lock  *flock.Flock
}

// ErrBusy says that another process holds a folder.
var ErrBusy = errors.New("another assay is at work there")

// OpenFolder makes the folder if need be, and holds it until Close.
func OpenFolder(path string) (*Folder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	f := &Folder{Path: path, token: rand.Text(), lock: flock.New(filepath.Join(path, "assay-lock"))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrBusy
	}
	if err := atomicfile.WriteBytes(filepath.Join(path, tokenFile), []byte(f.token)); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close lets another process take the folder.
func (f *Folder) Close() { _ = f.lock.Unlock() }

// Has reports whether a task's file is there.
func (f *Folder) Has(output string) bool { return exists(filepath.Join(f.Path, output)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func checkFolder(path, token string) error {
	if found, err := os.ReadFile(filepath.Join(path, tokenFile)); err != nil || string(found) != token {
		return fmt.Errorf("it does not see the folder %s: every worker needs it, shared, at that path", path)
	}
	return nil
}
