package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// fetch puts a file among the blobs, which are named by content, and links it into the snapshot.
func (r *repository) fetch(file *remoteFile) error {
	blob, link := r.path("blobs", file.hash), r.path("snapshots", r.commit, file.name)
	lock := flock.New(filepath.Join(r.client.Cache, ".locks", r.folder, file.hash+".lock"), flock.SetPermissions(0o664))
	for _, path := range []string{blob, link, lock.Path()} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	if _, err := lock.TryLockContext(r.ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(link); err == nil { // another process held the lock
		return nil
	}
	if _, err := os.Stat(blob); err != nil {
		if err := r.download(file, blob); err != nil {
			return err
		}
	}
	target, err := filepath.Rel(filepath.Dir(link), blob)
	if err != nil {
		return err
	}
	os.Remove(link) // it may point to a blob that was deleted
	if os.Symlink(target, link) != nil {
		return os.Rename(blob, link) // as the Python client does on Windows
	}
	return nil
}

func (r *repository) download(file *remoteFile, blob string) error {
	draft, err := os.OpenFile(blob+".incomplete", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	var furthest int64
	err = r.client.retry(r.ctx, func() (bool, error) {
		size, err := r.extend(draft, file)
		if err == nil {
			err = verify(draft, size, file.hash)
		}
		headway := size > furthest
		furthest = max(furthest, size)
		return headway, err
	})
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("the download failed, and will resume on the next run: %w", err)
	}
	return os.Rename(draft.Name(), blob)
}

// extend appends what the draft lacks, and returns its size.
func (r *repository) extend(draft *os.File, file *remoteFile) (int64, error) {
	size, err := draft.Seek(0, io.SeekEnd)
	if err != nil || file.size > 0 && size >= file.size {
		return size, err
	}
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	stall := time.AfterFunc(r.client.StallTimeout, func() { cancel(errors.New("the hub stopped sending")) })
	defer stall.Stop()
	response, err := r.client.send(ctx, http.MethodGet, file.url, size)
	if err != nil {
		return size, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusRequestedRangeNotSatisfiable: // the draft is whole
		return size, nil
	case http.StatusOK: // from the start, whatever was asked
		size = 0
	default:
		return size, statusError(response)
	}
	if err := draft.Truncate(size); err != nil {
		return size, err
	}
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(draft, size), watcher(func(n int) {
		stall.Reset(r.client.StallTimeout)
		if size += int64(n); r.client.Progress != nil {
			r.client.Progress(file.name, size, file.size)
		}
	})), response.Body)
	return size, err
}

// verify empties a draft that is not what the hub described.
func verify(draft *os.File, size int64, want string) error {
	hash := sha256.New()
	if len(want) == 2*sha1.Size {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", size)
	}
	if _, err := io.Copy(hash, io.NewSectionReader(draft, 0, size)); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return errors.Join(fmt.Errorf("its checksum is %s, but the hub gives %s", got, want), draft.Truncate(0))
	}
	return nil
}
