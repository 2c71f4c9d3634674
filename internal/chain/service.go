package chain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/assay-scan/assay/internal/solidity/project"
)

const (
	attempts = 5
	// longestWait is the most that a Retry-After is waited for, and how long a service that is down is left alone.
	longestWait = time.Minute
)

// The kinds of failure that a caller acts on.
var (
	ErrKeyRefused = errors.New("refused the key")
	ErrDown       = errors.New("is not answering")
	errNotServed  = errors.New("does not serve this chain")
)

// transientError is a failure worth another try, after the wait that the service asked for, if any.
type transientError struct {
	reason string
	wait   time.Duration
}

func (e transientError) Error() string { return e.reason }

// service is one remote endpoint with its rate limit. No error that it returns holds its URL or key.
type service struct {
	name    string
	base    *url.URL
	key     string
	http    *http.Client
	backoff time.Duration
	limiter *rate.Limiter
	// pace and patience are as in Options.
	pace     func(context.Context, string, time.Duration) error
	patience int

	unanswered atomic.Int64 // requests in a row
	mutex      sync.Mutex
	// fault answers for the service until faultEnds, so that a long list does not hammer one that
	// is down, or get the user blocked for repeating a bad key.
	fault     error
	faultEnds time.Time
}

type request struct {
	path   string
	query  url.Values
	body   []byte // makes it a POST
	bearer bool   // the key goes in a header
}

// call sends a request until read accepts the reply. Only read can judge it: errors arrive with HTTP 200 too.
func (s *service) call(ctx context.Context, req request, read func(status int, body []byte) error) error {
	for attempt := 1; ; attempt++ {
		if err := s.standingFault(); err != nil {
			return err
		}
		if err := s.wait(ctx); err != nil {
			return err
		}
		err := s.try(ctx, req, read)
		transient, retry := errors.AsType[transientError](err)
		if !retry {
			s.unanswered.Store(0)
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		switch {
		case errors.Is(err, ErrKeyRefused):
			return s.setFault(s.describe(err))
		case !retry:
			return s.describe(err)
		case attempt == attempts || transient.wait > longestWait:
			err = s.describe(fmt.Errorf("%w: %w", ErrDown, err))
			if transient.wait > longestWait || s.unanswered.Add(1) >= int64(s.patience) {
				return s.setFault(err)
			}
			return err
		}
		backoff := s.backoff << (attempt - 1)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(transient.wait, backoff+rand.N(backoff/2+1))):
		}
	}
}

func (s *service) wait(ctx context.Context) error {
	if limit := s.limiter.Limit(); s.pace != nil && limit != rate.Inf {
		return s.pace(ctx, s.name, time.Duration(float64(time.Second)/float64(limit)))
	}
	return s.limiter.Wait(ctx)
}

func (s *service) try(ctx context.Context, req request, read func(status int, body []byte) error) error {
	response, err := s.send(ctx, req)
	if failure, ok := errors.AsType[*url.Error](err); ok { // its own text has the URL
		if failure.Timeout() {
			return transientError{reason: "it timed out"}
		}
		return transientError{reason: failure.Err.Error()}
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500:
		return transientError{httpStatus(status), retryAfter(response.Header.Get("Retry-After"))}
	case status == http.StatusUnauthorized || status == http.StatusForbidden && s.key != "":
		return fmt.Errorf("%w: %s", ErrKeyRefused, httpStatus(status))
	case status >= 300 && status < 400:
		return errors.New("redirects elsewhere, which is not followed: set its new URL")
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, project.MaxSize+1))
	switch {
	case err != nil:
		return transientError{reason: "its reply broke off"}
	case len(body) > project.MaxSize:
		return fmt.Errorf("sent a reply %w", project.ErrTooLarge)
	case len(s.key) >= shortestSecret: // or a service that echoes it would put it in a report or the cache
		body = bytes.ReplaceAll(body, []byte(s.key), []byte(redacted))
	}
	return read(response.StatusCode, body)
}

func (s *service) send(ctx context.Context, req request) (*http.Response, error) {
	address := *s.base
	if req.path != "" {
		address = *address.JoinPath(req.path)
	}
	if req.query != nil {
		query := address.Query()
		maps.Copy(query, req.query)
		if s.key != "" && !req.bearer {
			query.Set("apikey", s.key)
		}
		address.RawQuery = query.Encode()
	}
	method := http.MethodGet
	if req.body != nil {
		method = http.MethodPost
	}
	message, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(req.body))
	if err != nil {
		return nil, err
	}
	message.Header.Set("User-Agent", "assay")
	if req.body != nil {
		message.Header.Set("Content-Type", "application/json")
	}
	if s.key != "" && req.bearer {
		message.Header.Set("Authorization", "Bearer "+s.key)
	}
	return s.http.Do(message)
}

func httpStatus(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}

// unreadable is the error for a reply of no known shape. A busy gateway's page is worth another try.
func unreadable(status int) error {
	if status != http.StatusOK {
		return fmt.Errorf("answered %s", httpStatus(status))
	}
	return transientError{reason: "its reply cannot be read"}
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(header); err == nil {
		return time.Until(when)
	}
	return 0
}

func (s *service) standingFault() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Now().After(s.faultEnds) {
		return nil
	}
	return s.fault
}

func (s *service) setFault(err error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fault, s.faultEnds = err, time.Now().Add(longestWait)
	return err
}
