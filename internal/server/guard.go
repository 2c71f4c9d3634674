package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// check refuses a request that may not be answered, before its body is read.
func (s *Server) check(w http.ResponseWriter, r *http.Request, route route, known bool) error {
	// Another site can point its own name at this machine, but it cannot take localhost or an IP address for its name.
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !strings.EqualFold(host, "localhost") && !s.isNamed(host) {
		return refusal{http.StatusForbidden, fmt.Sprintf("this server does not answer to the name %q: see --allow-host", host)}
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) && !s.isNamed(from.Host) {
			return refusal{http.StatusForbidden, "pages of other sites may not use this server"}
		}
	}
	switch {
	case !known:
		return refusal{http.StatusNotFound, "there is nothing here: /openapi.json describes the API"}
	case r.Method != route.method && (r.Method != http.MethodHead || route.method != http.MethodGet):
		w.Header().Set("Allow", route.method)
		return refusal{http.StatusMethodNotAllowed, "use " + route.method}
	case !route.public && !s.hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refusal{http.StatusUnauthorized, "this server needs its access token"}
	}
	return nil
}

func (s *Server) isNamed(host string) bool {
	return slices.ContainsFunc(s.options.Hosts, func(name string) bool {
		return strings.EqualFold(name, host) || strings.EqualFold((&url.URL{Host: name}).Hostname(), host)
	})
}

func (s *Server) hasToken(r *http.Request) bool {
	if s.options.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.options.Token)) // so that time does not tell the length
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

var errBusy = refusal{http.StatusTooManyRequests, "the server is busy: try again in a moment"}

func (s *Server) tooLarge() error {
	return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("this is larger than the server's limit of %g MiB", float64(s.options.MaxBody)/(1<<20))}
}

// admit takes a place in the queue, which the caller must give back.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength > s.options.MaxBody {
		return s.tooLarge()
	}
	select {
	case s.admitted <- struct{}{}:
		r.Body = http.MaxBytesReader(w, r.Body, s.options.MaxBody)
		return nil
	default:
		return errBusy
	}
}

func (s *Server) readBody(r *http.Request) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	_, err := body.ReadFrom(r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, s.tooLarge()
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refusal{http.StatusRequestTimeout, "the request took too long to arrive"}
	}
	return body.Bytes(), err
}

// work runs a job on one of the workers. An analysis cannot be interrupted, so a job that is given up
// keeps its worker until it ends: time-outs never let more run at once.
func (s *Server) work(ctx context.Context, workers chan struct{}, job func(context.Context) (reply, error)) (reply, error) {
	waiting, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	select {
	case workers <- struct{}{}:
	case <-waiting.Done():
		return reply{}, errBusy
	}
	ctx, cancel = context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	type outcome struct {
		answer reply
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		defer func() {
			if fault := recover(); fault != nil {
				out.err = refusal{http.StatusInternalServerError, fmt.Sprint("assay failed, which is a bug in assay: ", fault)}
			}
			<-workers
			done <- out
		}()
		out.answer, out.err = job(ctx)
	}()
	select {
	case out := <-done:
		if ctx.Err() == nil {
			return out.answer, out.err
		}
	case <-ctx.Done():
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return reply{}, refusal{statusSenderLeft, "the request was withdrawn"}
	case workers == s.fetching:
		return reply{}, refusal{http.StatusGatewayTimeout, fmt.Sprintf("the address could not be fetched and scanned within %s", s.options.Timeout)}
	}
	return reply{}, refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("this takes longer than the server's limit of %s", s.options.Timeout)}
}

// statusSenderLeft is nginx's convention. Only the metrics ever show it.
const statusSenderLeft = 499
