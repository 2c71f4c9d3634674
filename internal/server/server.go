// Package server is the HTTP API and the page. A request chooses no file to read and no URL to call.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

// Options configures a server. All but the model, Token and Hosts are needed.
type Options struct {
	Version string
	Scanner *assay.Scanner
	// DefaultChain is what the page calls the chain of an address that names none.
	DefaultChain string
	// Embedder and Tokenizer are those of the operator's model, if there is one.
	Embedder  *assay.Embedder
	Tokenizer *assay.Tokenizer
	// Token, if set, must come with each request for the API or the metrics.
	Token string
	// Hosts are the names by which the server may be reached, beside localhost and IP addresses.
	Hosts []string
	// MaxBody is in bytes. Workers requests are worked on at once, and Queue more may wait.
	MaxBody        int64
	Workers, Queue int
	// Timeout bounds the sending of a request, its waiting, its work and the reading of its reply, each by itself.
	Timeout time.Duration
}

// Server answers requests.
type Server struct {
	options Options
	routes  map[string]route
	// admitted bounds the bodies and replies in memory. Addresses have their own workers, as they mostly wait.
	admitted, working, fetching chan struct{}
	metrics                     metrics
}

const addressWorkers = 8

// reply is a whole response, made before any of it is sent.
type reply struct {
	contentType string
	body        []byte
}

type route struct {
	method string
	public bool
	answer func(*http.Request) (reply, error)
}

// refusal is an error with its HTTP status. Any other error is the sender's fault.
type refusal struct {
	Status  int    `json:"status"`
	Message string `json:"error"`
}

func (r refusal) Error() string { return r.Message }

// New returns a server.
func New(options Options) *Server {
	s := &Server{
		options: options, admitted: make(chan struct{}, options.Workers+options.Queue),
		working: make(chan struct{}, options.Workers), fetching: make(chan struct{}, addressWorkers),
		metrics: metrics{routes: map[string]*routeMetrics{}, results: map[assay.Status]int{}},
	}
	s.routes = pageRoutes(options.DefaultChain)
	s.routes["/openapi.json"] = route{http.MethodGet, true, s.openAPI}
	for _, op := range s.operations() {
		s.routes[op.path] = op.route
	}
	return s
}

// Serve answers on a listener until ctx ends, and then finishes the requests that it has begun.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: s.options.Timeout, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failure := make(chan error, 1)
	go func() { failure <- server.Serve(listener) }()
	select {
	case err := <-failure:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*s.options.Timeout+10*time.Second) // to wait, to work and to reply
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut short: %w", err), server.Close())
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, status, label := time.Now(), http.StatusOK, "other"
	route, known := s.routes[r.URL.Path]
	if known {
		label = r.URL.Path
	}
	err := s.check(w, r, route, known)
	if err == nil && route.method == http.MethodPost {
		if err = s.admit(w, r); err == nil {
			defer func() { <-s.admitted }()
		}
	}
	var answer reply
	if err == nil {
		answer, err = route.answer(r)
	}
	if err != nil {
		refused, ok := errors.AsType[refusal](err)
		if !ok {
			refused = refusal{http.StatusBadRequest, err.Error()}
		}
		status = refused.Status
		answer, _ = jsonReply(refused) // a number and a string cannot fail
	}
	s.metrics.observe(label, status, time.Since(start))
	s.send(w, status, answer)
}

func (s *Server) send(w http.ResponseWriter, status int, answer reply) {
	header := w.Header()
	header.Set("Content-Type", answer.contentType)
	header.Set("Content-Length", fmt.Sprint(len(answer.body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", contentPolicy)
	if status == http.StatusTooManyRequests {
		header.Set("Retry-After", "1")
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.options.Timeout)) // any real connection has deadlines
	w.WriteHeader(status)
	_, _ = w.Write(answer.body) // the sender has gone
}

const jsonType = "application/json"

func jsonReply(value any) (reply, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return reply{}, refusal{http.StatusInternalServerError, err.Error()}
	}
	return reply{jsonType, append(report.EscapeJSON(body), '\n')}, nil
}
