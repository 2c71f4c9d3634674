package server

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

// operation is a route with what the OpenAPI description says of it.
type operation struct {
	route
	path, summary     string
	request, response any // values of the bodies' types
}

func (s *Server) operations() []operation {
	post := func(answer func(*http.Request) (reply, error)) route { return route{http.MethodPost, false, answer} }
	return []operation{
		{post(s.scan), "/v1/scan", "Scan code or an address with the rules and the model. What cannot be scanned is a result with the status failed.", scanRequest{}, scanReport{}},
		{route{http.MethodGet, false, s.rules}, "/v1/rules", "List the rules.", nil, ruleList{}},
		{post(s.tree), "/v1/tree", "List the contracts of some code, each with its functions.", codeRequest{}, treeList{}},
		{post(s.embed), "/v1/embed", "List the same, with a vector for each function.", codeRequest{}, treeList{}},
		{post(s.tokenize), "/v1/tokenize", "Cut a text into the model's tokens.", tokenizeRequest{}, tokenList{}},
		{route{http.MethodGet, true, s.health}, "/healthz", "Say that the server is up.", nil, health{}},
		{route{http.MethodGet, false, s.prometheus}, "/metrics", "Give metrics in Prometheus's text format.", nil, nil},
	}
}

// scanReport is the shape of the report in the format json.
type scanReport struct {
	FormatVersion int            `json:"format_version"`
	AssayVersion  string         `json:"assay_version"`
	Results       []assay.Result `json:"results"`
	Summary       report.Summary `json:"summary"`
}

var contentTypes = map[string]string{
	"json": jsonType, "jsonl": "application/jsonl", "sarif": "application/sarif+json", "text": "text/plain; charset=utf-8",
	"markdown": "text/markdown; charset=utf-8", "html": htmlType, "csv": "text/csv; charset=utf-8",
}

func (s *Server) scan(r *http.Request) (reply, error) {
	format := strings.ToLower(cmp.Or(r.URL.Query().Get("format"), "json"))
	if contentTypes[format] == "" {
		return reply{}, fmt.Errorf("unknown format %q: use %s", format, strings.Join(report.Formats(), ", "))
	}
	var request scanRequest
	if err := s.decode(r, &request, &request.Source); err != nil {
		return reply{}, err
	}
	scanner, err := s.options.Scanner.Narrow(request.Rules, request.ExcludeRules)
	if err != nil {
		return reply{}, err
	}
	workers := s.working
	if request.Address != "" {
		workers = s.fetching
	}
	inputs, err := request.inputs()
	if err != nil {
		return reply{}, err
	}
	return s.work(r.Context(), workers, func(ctx context.Context) (reply, error) {
		results, err := scanner.Scan(ctx, inputs...)
		if err != nil {
			return reply{}, err
		}
		var body bytes.Buffer
		writer, err := report.NewWriter(&body, format, report.Options{Version: s.options.Version, Rules: scanner.Rules(), Skipped: scanner.Skipped()})
		if err != nil {
			return reply{}, err
		}
		for _, result := range results {
			s.metrics.count(result.Status)
			err = cmp.Or(err, writer.Add(result))
		}
		err = cmp.Or(err, writer.Close())
		return reply{contentTypes[format], body.Bytes()}, err
	})
}

type ruleList struct {
	Rules []rule `json:"rules"`
}

type rule struct {
	ID       string      `json:"id"`
	Title    string      `json:"title"`
	Kind     assay.Kind  `json:"kind"`
	Category string      `json:"category"`
	Severity assay.Level `json:"severity" doc:"The gravest that it reports."`
	SWC      []int       `json:"swc,omitempty"`
	CWE      []int       `json:"cwe,omitempty"`
	Why      string      `json:"why"`
	Fix      string      `json:"fix"`
	Bad      string      `json:"bad" doc:"Solidity that it reports."`
	Good     string      `json:"good" doc:"The same, mended."`
}

func (s *Server) rules(*http.Request) (reply, error) {
	var list ruleList
	for _, r := range s.options.Scanner.Rules() {
		list.Rules = append(list.Rules, rule{r.ID, r.Title, r.Kind, r.Category, r.Severity, r.SWC, r.CWE, r.Why, r.Fix, r.Bad, r.Good})
	}
	return jsonReply(list)
}

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
	Model   bool   `json:"model" doc:"Whether embed and tokenize can be used."`
}

func (s *Server) health(*http.Request) (reply, error) {
	return jsonReply(health{"ok", s.options.Version, s.options.Embedder != nil})
}
