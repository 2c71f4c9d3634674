package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/atomicfile"
)

const (
	commit = "0123456789abcdef0123456789abcdef01234567"
	config = `{"model_type": "bert"}`
	large  = "model.safetensors"
)

var (
	content = strings.Repeat("weights ", 1000)
	hash    = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
)

// fakeHub serves owner/model as the real one does: small files itself, and large ones from another host.
type fakeHub struct {
	*Client
	server *httptest.Server
	// storage serves the large file. Its argument counts the requests for it, from 0.
	storage func(attempt int, w http.ResponseWriter, r *http.Request)

	mutex         sync.Mutex
	asked, ranges []string
}

func serve(text string, w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
}

func newHub(t *testing.T) *fakeHub {
	h := &fakeHub{storage: func(_ int, w http.ResponseWriter, r *http.Request) { serve(content, w, r) }}
	note := func(list *[]string, item string) int {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		*list = append(*list, item)
		return len(*list) - 1
	}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token left the hub")
		}
		h.storage(note(&h.ranges, r.Header.Get("Range")), w, r)
	}))
	h.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		note(&h.asked, r.Method+" "+path.Base(r.URL.Path))
		if rest, moved := strings.CutPrefix(r.URL.Path, "/old/"); moved {
			http.Redirect(w, r, "/owner/model/"+rest, http.StatusTemporaryRedirect)
			return
		}
		if !strings.HasPrefix(r.URL.Path, "/owner/model/resolve/") || r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		switch path.Base(r.URL.Path) {
		case "config.json":
			w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(config), config))))
			serve(config, w, r)
		case "unverifiable":
			w.Header().Set("Etag", `"../elsewhere"`)
		case large:
			w.Header().Set("X-Linked-Etag", `"`+hash+`"`)
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
			http.Redirect(w, r, storage.URL, http.StatusFound)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(h.server.Close)
	h.Client = &Client{Endpoint: h.server.URL, Cache: t.TempDir(), Token: "secret", AskTimeout: time.Minute, StallTimeout: time.Minute}
	return h
}

func (h *fakeHub) read(t *testing.T, model, name string) (string, error) {
	files, err := h.Find(t.Context(), model)
	if err != nil {
		return "", err
	}
	text, err := fs.ReadFile(files, name)
	return string(text), err
}

func (h *fakeHub) mustRead(t *testing.T, model, name, want string) {
	t.Helper()
	if got, err := h.read(t, model, name); got != want || err != nil {
		t.Errorf("%s: got %d bytes and %v", name, len(got), err)
	}
}

func (h *fakeHub) mustFail(t *testing.T, model, name, want string) {
	t.Helper()
	if _, err := h.read(t, model, name); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestFilesAreCachedInTheStandardLayout(t *testing.T) {
	h := newHub(t)
	var last [2]int64
	h.Progress = func(_ string, done, total int64) { last = [2]int64{done, total} }
	for range 2 {
		h.asked = nil
		h.mustRead(t, "owner/model", "config.json", config)
		h.mustRead(t, "owner/model", large, content)
		if _, err := h.read(t, "owner/model", "vocab.txt"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v for a file that is not there", err)
		}
	}
	if want := slices.Repeat([]string{"HEAD config.json"}, 3); !slices.Equal(h.asked, want) || last != [2]int64{8000, 8000} {
		t.Errorf("the second time asked %v; progress ended at %v", h.asked, last)
	}
	for name, want := range map[string]string{"refs/main": commit, "blobs/" + hash: content, "snapshots/" + commit + "/" + large: content} {
		if got, err := os.ReadFile(filepath.Join(h.Cache, "models--owner--model", name)); string(got) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheCacheServesWithoutTheHub(t *testing.T) {
	h := newHub(t)
	h.mustRead(t, "owner/model", "config.json", config)
	h.Offline, h.asked = true, nil
	h.mustRead(t, "owner/model", "config.json", config)
	h.mustFail(t, "owner/model", large, "in the cache")
	h.mustFail(t, "owner/other", large, "HF_HUB_OFFLINE")
	if len(h.asked) > 0 {
		t.Errorf("offline, it asked %v", h.asked)
	}
	h.Offline = false
	h.server.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	h.mustRead(t, "owner/model", "config.json", config)
	h.mustFail(t, "owner/other", large, "cannot reach the hub")
}

func TestADownloadResumes(t *testing.T) {
	h := newHub(t)
	h.StallTimeout = 300 * time.Millisecond
	h.storage = func(attempt int, w http.ResponseWriter, r *http.Request) {
		switch attempt {
		case 0: // stalls
			fmt.Fprint(w, content[:3000])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case 1: // ends the first run
			w.WriteHeader(http.StatusForbidden)
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			serve(content, w, r)
		}
	}
	h.mustFail(t, "owner/model", large, "will resume")
	h.mustRead(t, "owner/model", large, content)
	if want := []string{"", "bytes=3000-", "bytes=3000-", "bytes=3000-"}; !slices.Equal(h.ranges, want) {
		t.Errorf("asked for %q", h.ranges)
	}
}

func TestADamagedDownloadIsNeverKept(t *testing.T) {
	h := newHub(t)
	h.storage = func(attempt int, w http.ResponseWriter, r *http.Request) {
		if attempt <= attempts {
			serve(strings.ToUpper(content), w, r)
		} else {
			serve(content, w, r)
		}
	}
	h.mustFail(t, "owner/model", large, "its checksum is")
	h.mustRead(t, "owner/model", large, content)
	h.mustFail(t, "owner/model", "unverifiable", "cannot be verified")
}

func TestConcurrentReadersShareOneDownload(t *testing.T) {
	h := newHub(t)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { h.mustRead(t, "owner/model@"+commit, large, content) })
	}
	readers.Wait()
	if len(h.ranges) != 1 {
		t.Errorf("%d downloads", len(h.ranges))
	}
}

func TestNames(t *testing.T) {
	h := newHub(t)
	h.mustRead(t, "old", large, content)
	h.mustRead(t, "owner/model@refs/pr/1", "config.json", config)
	h.mustFail(t, "owner/private", large, "401 Unauthorized: check the name, or set HF_TOKEN")
	h.mustFail(t, "hub_test.go", large, "it is a file")
	h.asked = nil
	for _, name := range []string{"./missing", "../missing", "a/b/c", "owner/model@../..", "owner/model?x"} {
		h.mustFail(t, name, large, "no such folder, and it is not a name")
	}
	if files, _ := h.Find(t.Context(), "owner/model@"+commit); files != nil {
		if info, err := fs.Stat(files, large); err != nil || info.Size() != 8000 || !slices.Equal(h.asked, []string{"HEAD " + large}) {
			t.Errorf("Stat gave %v after %v", err, h.asked)
		}
	}
}

func TestFromEnvironment(t *testing.T) {
	home := t.TempDir()
	if err := atomicfile.WriteBytes(filepath.Join(home, "token"), []byte("saved\n")); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HF_HOME": home, "HF_ENDPOINT": "http://127.0.0.1:1/", "HF_HUB_OFFLINE": "yes", "HF_HUB_ETAG_TIMEOUT": "3", "HF_HUB_DISABLE_PROGRESS_BARS": "1",
		"HF_HUB_CACHE": "", "HUGGINGFACE_HUB_CACHE": "", "HF_TOKEN": "", "HF_TOKEN_PATH": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	c := FromEnvironment(func(string, int64, int64) {})
	if c.Cache != filepath.Join(home, "hub") || c.Endpoint != "http://127.0.0.1:1" || c.Token != "saved" || !c.Offline || c.AskTimeout != 3*time.Second || c.Progress != nil {
		t.Errorf("got %+v", c)
	}
	t.Setenv("HF_HUB_CACHE", "elsewhere")
	t.Setenv("HF_TOKEN", "given")
	if c = FromEnvironment(nil); c.Cache != "elsewhere" || c.Token != "given" {
		t.Errorf("got %+v", c)
	}
}
