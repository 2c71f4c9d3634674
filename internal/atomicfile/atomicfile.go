// Package atomicfile writes a file whole or not at all: a draft is written beside its place and renamed into it.
//
// It is not a library's, as renameio leaves out Windows and the others cannot abandon a streamed draft.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Write replaces the file at path with what write produces, making its folder if need be.
// After an error the path is as it was.
func Write(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := Create(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	buffer := bufio.NewWriter(draft)
	if err := write(buffer); err != nil {
		return err
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	return draft.Commit()
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Draft is a file that takes its place only on Commit. Discard must be called in any case.
type Draft struct {
	file   *os.File
	path   string
	failed error // of the first write that fell short
}

var (
	draftsLock sync.Mutex
	drafts     = map[*Draft]bool{}
)

// Create starts a draft for path, whose folder must exist. A file that is there passes on its
// permissions, and a link is followed.
func Create(path string) (*Draft, error) {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return nil, &fs.PathError{Op: "replace", Path: path, Err: errors.New("not a regular file")}
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode = info.Mode().Perm()
	}
	draftsLock.Lock()
	defer draftsLock.Unlock()
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".assay-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, naming(path, err)
	}
	draft := &Draft{file: file, path: path}
	drafts[draft] = true
	return draft, nil
}

func (d *Draft) Write(p []byte) (int, error) {
	if d.failed != nil {
		return 0, d.failed
	}
	n, err := d.file.Write(p)
	d.failed = naming(d.path, err)
	return n, d.failed
}

// Commit puts the draft in its place, unless a write failed.
func (d *Draft) Commit() error {
	if d.failed != nil {
		return d.failed
	}
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return naming(d.path, err)
	}
	draftsLock.Lock()
	defer draftsLock.Unlock()
	return os.Rename(d.file.Name(), d.path)
}

// Discard removes the draft. After Commit it removes nothing.
func (d *Draft) Discard() {
	draftsLock.Lock()
	defer draftsLock.Unlock()
	d.remove()
}

func (d *Draft) remove() {
	_ = d.file.Close() // Windows keeps an open file
	_ = os.Remove(d.file.Name())
	delete(drafts, d)
}

// Exit removes every draft and ends the process, for a signal's handler. No draft starts or lands meanwhile.
func Exit(status int) {
	draftsLock.Lock()
	for draft := range drafts {
		draft.remove()
	}
	os.Exit(status)
}

// naming makes an error speak of the user's path, not the draft's.
func naming(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: cause.Op, Path: path, Err: cause.Err}
	}
	return err
}
