package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assay-scan/assay/internal/atomicfile"
)

var (
	namePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.-]*(?:/\w[\w.-]*)*))?$`)
	})
	errNotCached = fmt.Errorf("%w in the cache, and the hub is not being used", fs.ErrNotExist)
)

func isHex(s string, lengths ...int) bool {
	for _, n := range lengths {
		if len(s) == n && strings.Trim(s, "0123456789abcdef") == "" {
			return true
		}
	}
	return false
}

// Find returns a model's files: those of the folder at that path if there is one, or else those on the hub
// under a name such as owner/model or owner/model@revision. Each is downloaded when it is first opened.
func (c *Client) Find(ctx context.Context, model string) (fs.FS, error) {
	if info, err := os.Stat(model); err == nil {
		if !info.IsDir() {
			return nil, errors.New("it is a file: give the folder that holds config.json")
		}
		return os.DirFS(model), nil
	}
	parts := namePattern().FindStringSubmatch(model)
	if parts == nil {
		return nil, errors.New("there is no such folder, and it is not a name on the hub such as owner/model")
	}
	r := &repository{client: c, ctx: ctx, name: parts[1], folder: "models--" + strings.ReplaceAll(parts[1], "/", "--")}
	return r, r.resolve(cmp.Or(parts[2], "main"))
}

// repository is one commit of a model.
type repository struct {
	client       *Client
	ctx          context.Context // fs.FS takes none
	name, folder string
	commit       string
	offline      bool
}

func (r *repository) path(elements ...string) string {
	return filepath.Join(r.client.Cache, r.folder, filepath.Join(elements...))
}

// resolve asks which commit a revision is now. If the hub cannot say, the cache's last answer stands.
func (r *repository) resolve(revision string) error {
	r.commit, r.offline = revision, r.client.Offline
	if isHex(revision, 40) {
		return nil
	}
	reference, _ := os.ReadFile(r.path("refs", revision))
	cached := strings.TrimSpace(string(reference))
	err := errors.New("there is no such folder, the model is not in the cache, and HF_HUB_OFFLINE is set")
	if !r.offline {
		var config *remoteFile
		if isHex(cached, 40) { // no need to keep the user waiting for retries
			config, err = r.askOnce("config.json")
		} else {
			config, err = r.ask("config.json")
		}
		if err == nil {
			r.commit = config.commit
			return r.record(r.path("refs", revision), cached)
		}
		if _, refused := errors.AsType[*refusalError](err); refused {
			err = fmt.Errorf("there is no such folder, and %w: check the name, or set HF_TOKEN if the model is private or gated", err)
		}
	}
	if isHex(cached, 40) && r.ctx.Err() == nil {
		r.commit, r.offline = cached, true
		return nil
	}
	return err
}

func (r *repository) record(reference, cached string) error {
	if cached == r.commit { // so that a read-only cache works
		return nil
	}
	return atomicfile.WriteBytes(reference, []byte(r.commit))
}

// remoteFile is what the hub says of a file. It is an fs.FileInfo.
type remoteFile struct {
	name, url, commit string
	hash              string // SHA-256, or for a small file Git's SHA-1
	size              int64
}

func (r *repository) ask(name string) (file *remoteFile, err error) {
	err = r.client.retry(r.ctx, func() (bool, error) {
		file, err = r.askOnce(name)
		return false, err
	})
	return file, err
}

func (r *repository) askOnce(name string) (*remoteFile, error) {
	ctx, cancel := context.WithTimeout(r.ctx, r.client.AskTimeout)
	defer cancel()
	address := func(revision string) string {
		return fmt.Sprintf("%s/%s/resolve/%s/%s", r.client.Endpoint, r.name, url.PathEscape(revision), name)
	}
	response, err := r.client.send(ctx, http.MethodHead, address(r.commit), 0)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the hub: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= 400 {
		return nil, statusError(response)
	}
	header := response.Header
	file := &remoteFile{name: name, commit: header.Get("X-Repo-Commit")}
	file.hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	if file.size, err = strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err != nil && response.StatusCode == http.StatusOK {
		file.size = max(response.ContentLength, 0)
	}
	// Both become paths, so nothing but hexadecimal will do.
	if !isHex(file.commit, 40) || !isHex(file.hash, 40, 64) {
		return nil, &refusalError{text: r.client.Endpoint + " gave no commit and checksum for " + name + ", so it cannot be verified"}
	}
	file.url = address(file.commit)
	return file, nil
}

// locate asks for a file that is not in the cache, and remembers if the commit has none.
func (r *repository) locate(name string) (*remoteFile, error) {
	absent := r.path(".no_exist", r.commit, name)
	if _, err := os.Stat(absent); err == nil || !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	if r.offline {
		return nil, errNotCached
	}
	file, err := r.ask(name)
	if refusal, ok := errors.AsType[*refusalError](err); ok && refusal.status == http.StatusNotFound {
		if _, err := os.Stat(r.path("snapshots", r.commit)); err == nil { // else it may be the commit that is missing
			_ = atomicfile.WriteBytes(absent, nil) // only saves asking again
		}
		return nil, fs.ErrNotExist
	}
	return file, err
}

func (r *repository) snapshot() fs.FS { return os.DirFS(r.path("snapshots", r.commit)) }

func (r *repository) Open(name string) (fs.File, error) {
	if file, err := r.snapshot().Open(name); err == nil {
		return file, nil
	}
	file, err := r.locate(name)
	if err == nil {
		err = r.fetch(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r.snapshot().Open(name)
}

// Stat downloads nothing.
func (r *repository) Stat(name string) (fs.FileInfo, error) {
	if info, err := fs.Stat(r.snapshot(), name); err == nil {
		return info, nil
	}
	file, err := r.locate(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f *remoteFile) Name() string       { return f.name }
func (f *remoteFile) Size() int64        { return f.size }
func (f *remoteFile) Mode() fs.FileMode  { return 0o444 }
func (f *remoteFile) ModTime() time.Time { return time.Time{} }
func (f *remoteFile) IsDir() bool        { return false }
func (f *remoteFile) Sys() any           { return nil }
