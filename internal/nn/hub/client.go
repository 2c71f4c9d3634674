// Package hub reads models from the Hugging Face hub, through the same cache and environment
// variables as the Python client.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Client knows where the hub and the cache are.
type Client struct {
	Endpoint, Cache, Token string
	// Offline uses only what the cache holds.
	Offline bool
	// AskTimeout bounds a question about a file, and StallTimeout a silence during its download.
	AskTimeout, StallTimeout time.Duration
	// RetryPause is the wait after a first failure. It doubles with each further one.
	RetryPause time.Duration
	// Progress, if set, is called as a download advances. The total is 0 if it is not known.
	Progress func(file string, done, total int64)
}

// FromEnvironment reads the HF_* variables.
func FromEnvironment(progress func(file string, done, total int64)) *Client {
	user, _ := os.UserHomeDir()
	path := func(variable, otherwise string) string {
		value := cmp.Or(os.Getenv(variable), otherwise)
		if rest, found := strings.CutPrefix(value, "~/"); found {
			return filepath.Join(user, rest)
		}
		return value
	}
	home := path("HF_HOME", filepath.Join(path("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
	c := &Client{
		Endpoint:     strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Cache:        path("HF_HUB_CACHE", path("HUGGINGFACE_HUB_CACHE", filepath.Join(home, "hub"))),
		Offline:      isOn("HF_HUB_OFFLINE") || isOn("TRANSFORMERS_OFFLINE"),
		AskTimeout:   seconds("HF_HUB_ETAG_TIMEOUT"),
		StallTimeout: seconds("HF_HUB_DOWNLOAD_TIMEOUT"),
		RetryPause:   time.Second / 2,
	}
	if !isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		saved, _ := os.ReadFile(path("HF_TOKEN_PATH", filepath.Join(home, "token")))
		c.Token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(saved)))
	}
	if !isOn("HF_HUB_DISABLE_PROGRESS_BARS") {
		c.Progress = progress
	}
	return c
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(variable)))
}

func seconds(variable string) time.Duration {
	n, err := strconv.ParseFloat(os.Getenv(variable), 64)
	if err != nil || !(n > 0) {
		n = 10
	}
	return time.Duration(min(n, 1e6) * float64(time.Second))
}

// send follows redirects, but gives the token to the hub alone. A HEAD stops where the hub points
// elsewhere, since it is that reply which describes the file.
func (c *Client) send(ctx context.Context, method, url string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "assay")
	request.Header.Set("Accept-Encoding", "identity")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		if method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "" {
			return http.ErrUseLastResponse
		}
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme {
			next.Header.Del("Authorization")
		}
		return nil
	}}
	return client.Do(request)
}

// refusalError is a reply that asking again would not change.
type refusalError struct {
	status int
	text   string
}

func (e *refusalError) Error() string { return e.text }

func statusError(response *http.Response) error {
	text := fmt.Sprint("the hub answered ", response.StatusCode, " ", http.StatusText(response.StatusCode))
	if response.StatusCode >= 500 || response.StatusCode == http.StatusTooManyRequests {
		return errors.New(text)
	}
	return &refusalError{response.StatusCode, text}
}

const attempts = 4

// retry repeats an attempt that fails for a passing reason, for as long as it makes headway.
func (c *Client) retry(ctx context.Context, attempt func() (headway bool, err error)) error {
	for failures := 0; ; failures++ {
		headway, err := attempt()
		if headway {
			failures = 0
		}
		_, refused := errors.AsType[*refusalError](err)
		if _, local := errors.AsType[*os.PathError](err); err == nil || refused || local || failures+1 == attempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.RetryPause << failures):
		}
	}
}

// watcher tells of each write.
type watcher func(n int)

func (w watcher) Write(p []byte) (int, error) {
	w(len(p))
	return len(p), nil
}
