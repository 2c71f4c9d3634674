package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/xeipuuv/gojsonschema"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/chain/chaintest"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/report"
	"github.com/assay-scan/assay/internal/testfiles"
)

const box = "contract Box { function close() external { selfdestruct(payable(msg.sender)); } }"

var deployed = "0x" + strings.Repeat("1", 40)

// newServer reads addresses only from a chain of the test's own.
func newServer(t *testing.T, adjust func(*Options)) *Server {
	t.Helper()
	chain := chaintest.New(t)
	chain.Accounts[deployed] = chaintest.Account{Code: "00"}
	chain.Verify(deployed, "Box.sol:Box", map[string]string{"Box.sol": box})
	options := Options{
		Version: "v1", Scanner: nntest.Must(assay.New(assay.Options{Chain: chain.Options()})),
		MaxBody: 1 << 20, Workers: 1, Queue: 1, Timeout: time.Minute,
	}
	if adjust != nil {
		adjust(&options)
	}
	return New(options)
}

// ask posts a body, as JSON unless it is a string, or gets if it is nil.
func ask(s *Server, path string, body any, header ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, "http://localhost:1"+path, nil)
	if text, isText := body.(string); isText {
		r = httptest.NewRequest(http.MethodPost, r.URL.String(), strings.NewReader(text))
	} else if body != nil {
		return ask(s, path, string(nntest.Must(json.Marshal(body))), append(header, "Content-Type", jsonType)...)
	}
	for ; len(header) > 0; header = header[2:] {
		if r.Header.Set(header[0], header[1]); header[0] == "Host" {
			r.Host = header[1]
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func expect(t *testing.T, w *httptest.ResponseRecorder, status int, part string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), part) {
		t.Errorf("want %d with %q, got %d: %.600s", status, part, w.Code, w.Body)
	}
}

func TestRepliesAgreeWithTheDescription(t *testing.T) {
	model := nntest.Folder(t, bert.BERT)
	s := newServer(t, func(o *Options) {
		o.Embedder, o.Tokenizer = nntest.Must(assay.NewEmbedder(t.Context(), assay.EmbedOptions{Model: model})), nntest.Must(assay.NewTokenizer(t.Context(), model))
	})
	var description object
	if err := json.Unmarshal(ask(s, "/openapi.json", nil).Body.Bytes(), &description); err != nil {
		t.Fatal(err)
	}
	heir := object{"files": object{"a/A.sol": `import "../Box.sol"; contract A is Box {}`, "Box.sol": box}}
	for _, test := range []struct {
		path   string
		body   any
		status int
		part   string
	}{
		{"/v1/scan", box, 200, "open-selfdestruct"},
		{"/v1/scan", object{"source": pageExample, "name": "T.sol"}, 200, `"contract": "SunnyToken"`},
		{"/v1/scan", object{"source": box, "exclude_rules": []string{"access_control"}}, 200, `"findings": []`},
		{"/v1/scan", heir, 200, `"partial": 0`},
		{"/v1/scan", object{"address": deployed, "chain": fmt.Sprint(chaintest.ChainID)}, 200, "open-selfdestruct"},
		{"/v1/scan", object{"address": "0x12"}, 200, `"status": "failed"`},
		{"/v1/scan", "Dear reader", 200, `"status": "failed"`},
		{"/v1/scan", "", 400, "give one of"},
		{"/v1/scan", object{"source": box, "address": deployed}, 400, "give one of"},
		{"/v1/scan", object{"source": box, "rules": []string{"nothing"}}, 400, "no rule"},
		{"/v1/scan", object{"address": deployed, "rpc": "x"}, 400, "unknown field"},
		{"/v1/scan", strings.Repeat(" ", 1<<20+1), 413, "1 MiB"},
		{"/v1/rules", nil, 200, `"id":"tx-origin"`},
		{"/v1/tree", heir, 200, `{"name":"Box","file":"Box.sol","functions":[{"name":"close","kind":"function","line":1`},
		{"/v1/embed", box, 200, `"vector":[`},
		{"/v1/embed", object{"source": box, "model": "x"}, 400, "unknown field"},
		{"/v1/tokenize", object{"text": "function"}, 200, `"tokens":["`},
		{"/healthz", nil, 200, `"model":true`},
	} {
		w := ask(s, test.path, test.body)
		expect(t, w, test.status, test.part)
		described := description["paths"].(object)[test.path].(object)
		for _, operation := range described {
			response := operation.(object)["responses"].(object)[fmt.Sprint(w.Code)].(object)
			schema := object{"allOf": []any{response["content"].(object)[jsonType].(object)["schema"]}, "components": description["components"]}
			verdict := nntest.Must(gojsonschema.Validate(gojsonschema.NewGoLoader(schema), gojsonschema.NewBytesLoader(w.Body.Bytes())))
			if !verdict.Valid() {
				t.Errorf("%s: %v", test.path, verdict.Errors())
			}
		}
	}
}

func TestFormatsAndMetrics(t *testing.T) {
	s := newServer(t, nil)
	for _, format := range report.Formats() {
		expect(t, ask(s, "/v1/scan?format="+format, box), 200, "open-selfdestruct")
	}
	expect(t, ask(s, "/v1/scan?format=pdf", box), 400, "unknown format")
	expect(t, ask(s, "/v1/embed", box), 501, "--encoder")
	expect(t, ask(s, "/v1/scan", nil), 405, "use POST")
	expect(t, ask(s, "/server.go", nil), 404, "nothing here")
	for _, line := range []string{
		fmt.Sprintf(`assay_http_requests_total{route="/v1/scan",code="200"} %d`, len(report.Formats())),
		fmt.Sprintf(`assay_results_total{status="ok"} %d`, len(report.Formats())),
		`assay_http_request_duration_seconds_bucket{route="other",le="+Inf"} 1`, "assay_requests_admitted 0",
	} {
		expect(t, ask(s, "/metrics", nil), 200, "\n"+line+"\n")
	}
}

func TestARequestReadsNoFileAndCallsNoURL(t *testing.T) {
	testfiles.Enter(t, map[string]string{"Secret.sol": "contract Secret { function hidden() external { selfdestruct(payable(msg.sender)); } }"})
	var calls atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer elsewhere.Close()
	s := newServer(t, nil)
	for _, path := range []string{"./Secret.sol", "Secret.sol", nntest.Must(filepath.Abs("Secret.sol")), elsewhere.URL + "/Secret.sol"} {
		source := fmt.Sprintf("import %q; contract A is Secret {}", path)
		for _, body := range []any{
			source, object{"files": object{"A.sol": source, "B.sol": "contract B {}"}}, object{"source": " ", "name": path}, object{"files": object{path: ""}},
			object{"address": path}, path, fmt.Sprintf(`{"sources": {"A.sol": {"urls": [%q]}}}`, path),
		} {
			w := ask(s, "/v1/scan", body)
			if text := w.Body.String() + ask(s, "/v1/tree", body).Body.String(); strings.Contains(text, "hidden") || strings.Contains(text, "selfdestruct") {
				t.Errorf("%v read the file: %s", body, text)
			}
		}
	}
	expect(t, ask(s, "/v1/scan", object{"address": elsewhere.URL + "/address/" + deployed}), 200, "results")
	if calls.Load() > 0 {
		t.Error("a URL of the sender's was called")
	}
}

func TestHostOriginAndToken(t *testing.T) {
	s := newServer(t, func(o *Options) { o.Token, o.Hosts = "right", []string{"scan.example"} })
	for _, test := range []struct {
		status       int
		header, text string
	}{
		{200, "Host", "127.0.0.1:1"}, {200, "Host", "[::1]:1"}, {200, "Host", "Scan.Example"}, {403, "Host", "localhost.evil.example:1"},
		{200, "Origin", "http://localhost:1"}, {200, "Origin", "https://scan.example"},
		{403, "Origin", "http://localhost:2"}, {403, "Origin", "https://evil.example"}, {403, "Origin", "null"},
		{401, "Authorization", ""}, {401, "Authorization", "Bearer wrong"}, {401, "Authorization", "Basic right"},
	} {
		if w := ask(s, "/v1/scan", box, "Authorization", "Bearer right", test.header, test.text); w.Code != test.status {
			t.Errorf("%+v: got %d", test, w.Code)
		}
	}
	for path, status := range map[string]int{"/": 200, "/healthz": 200, "/openapi.json": 200, "/metrics": 401, "/v1/rules": 401} {
		expect(t, ask(s, path, nil), status, "")
	}
}

func TestABodyOfUnstatedLengthIsCutOff(t *testing.T) {
	w := httptest.NewRecorder()
	newServer(t, nil).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "http://localhost/v1/scan", io.MultiReader(strings.NewReader(strings.Repeat(" ", 2<<20)))))
	expect(t, w, 413, "limit")
}

func TestSlowWorkKeepsItsWorker(t *testing.T) {
	scanner := newServer(t, nil).options.Scanner
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{Scanner: scanner, MaxBody: 1 << 20, Workers: 1, Queue: 1, Timeout: time.Minute})
		release := make(chan struct{})
		_, err := s.work(t.Context(), s.working, func(context.Context) (reply, error) { <-release; return reply{}, nil })
		if refused, _ := errors.AsType[refusal](err); refused.Status != 413 {
			t.Errorf("work past the limit gave %v", err)
		}
		go func() { expect(t, ask(s, "/v1/scan", box), 429, "busy") }() // waits in vain
		time.Sleep(30 * time.Second)
		go func() { expect(t, ask(s, "/v1/scan", box), 200, "open-selfdestruct") }() // waits with success
		synctest.Wait()
		start := time.Now()
		if w := ask(s, "/v1/scan", box); w.Code != 429 || w.Header().Get("Retry-After") == "" || time.Since(start) > 0 {
			t.Errorf("with a full queue: %d after %s", w.Code, time.Since(start))
		}
		time.Sleep(45 * time.Second)
		close(release)
		synctest.Wait()
		_, err = s.work(t.Context(), s.working, func(context.Context) (reply, error) { panic("oops") })
		if refused, _ := errors.AsType[refusal](err); refused.Status != 500 || len(s.working)+len(s.admitted) > 0 {
			t.Errorf("a panic gave %v", err)
		}
	})
}

func TestShutdownFinishesWhatHasBegun(t *testing.T) {
	s, listener := newServer(t, nil), nntest.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	served, answered := make(chan error, 1), make(chan int, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	s.working <- struct{}{}
	go func() {
		defer close(answered)
		if response, err := http.Post("http://"+listener.Addr().String()+"/v1/scan", "text/plain", strings.NewReader(box)); err == nil {
			defer response.Body.Close()
			answered <- response.StatusCode
		}
	}()
	for len(s.admitted) == 0 {
		time.Sleep(time.Millisecond)
	}
	stop()
	select {
	case err := <-served:
		t.Fatalf("it stopped with a request waiting: %v", err)
	case <-time.After(50 * time.Millisecond):
	}
	<-s.working
	if status, err := <-answered, <-served; status != 200 || err != nil {
		t.Errorf("got %d, %v", status, err)
	}
}
