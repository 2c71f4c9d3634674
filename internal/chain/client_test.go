package chain_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/chain"
	fake "github.com/assay-scan/assay/internal/chain/chaintest"
)

const verified = `{"status":"1","result":[{"SourceCode":"contract T {}","ContractName":"T"}]}`

// at returns the address made of one repeated digit.
func at(digit string) string { return "0x" + strings.Repeat(digit, 40) }

func connect(t *testing.T, options chain.Options) (*chain.Client, chain.Target) {
	t.Helper()
	client, err := chain.NewQuickClient(options)
	if err != nil {
		t.Fatal(err)
	}
	target, _ := chain.ParseTarget(fmt.Sprint(fake.ChainID, ":", at("1")))
	return client, target
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(fmt.Sprintf("%v %+v", err, errors.Unwrap(err)), "SECRET") {
		t.Errorf("got the error %v, want one with %q and no key", err, text)
	}
}

func TestSourceComesFromTheFirstThatHasIt(t *testing.T) {
	server := fake.New(t)
	client, target := connect(t, server.Options())
	_, err := client.Source(t.Context(), target, nil)
	if none, ok := errors.AsType[*chain.NoSourceError](err); !ok || len(none.Reasons) != 3 {
		t.Errorf("with no source anywhere: %v", err)
	}
	for _, service := range []string{fake.Blockscout, fake.Etherscan, fake.Sourcify} {
		server.Replies[service][at("1")] = verified
		if source, err := client.Source(t.Context(), target, nil); err != nil || strings.ToLower(source.VerifiedBy) != service {
			t.Errorf("got %+v, %v; want %s", source, err, service)
		}
	}
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"429":              fake.Reply(http.StatusTooManyRequests, ""),
		"502":              fake.Reply(http.StatusBadGateway, "<html>"),
		"limit as 200":     fake.Refusal("Max rate limit reached, please use API Key for higher rate limit"),
		"calls a second":   fake.Refusal("Max calls per sec rate limit reached (3/sec)"),
		"a page":           fake.Reply(http.StatusOK, "<html>Just a moment</html>"),
		"cut JSON":         fake.Reply(http.StatusOK, verified[:30]),
		"other JSON":       fake.Reply(http.StatusOK, `{"ok":true}`),
		"dropped":          func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut short":        func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
		"no reply in time": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			server := fake.New(t)
			server.Replies[fake.Etherscan][at("1")] = verified
			server.Inject(fake.Etherscan, fault)
			options := server.Options()
			options.Timeout = 300 * time.Millisecond
			client, target := connect(t, options)
			if source, err := client.Source(t.Context(), target, nil); err != nil || source.Contract != "T" {
				t.Errorf("got %+v, %v", source, err)
			}
		})
	}
}

func TestLastingFaultsAreNamedAndNotRepeated(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/etherscan", http.StatusFound) }
	for _, test := range []struct {
		fault    http.HandlerFunc
		want     string
		requests int // for two addresses
	}{
		{fake.Refusal("Invalid API Key " + fake.Key), "Etherscan refused the key: Invalid API Key [redacted]", 1},
		{fake.Reply(http.StatusServiceUnavailable, ""), "Etherscan is not answering: HTTP 503", 5},
		{fake.Refusal("Community Free API limit reached. Resets at midnight"), "Resets at midnight", 1},
		{fake.Refusal("Error! Missing Or invalid Action name"), "Etherscan answered with an error: Error! Missing", 2},
		{redirect, "redirects elsewhere", 2},
	} {
		server := fake.New(t)
		server.Inject(fake.Etherscan, slices.Repeat([]http.HandlerFunc{test.fault}, 20)...)
		client, target := connect(t, server.Options())
		for range 2 {
			_, err := client.Source(t.Context(), target, nil)
			wantError(t, err, test.want)
			if _, unverified := errors.AsType[*chain.NoSourceError](err); unverified {
				t.Errorf("%v passes for an unverified contract", err)
			}
		}
		if got := server.Requests(fake.Etherscan); got != test.requests {
			t.Errorf("%s: %d requests, want %d", test.want, got, test.requests)
		}
	}
}

func TestWaitsAreHonoured(t *testing.T) {
	server := fake.New(t)
	server.Inject(fake.Sourcify, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "30")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	client, target := connect(t, server.Options())
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := client.Source(ctx, target, nil); err == nil || server.Requests(fake.Sourcify) > 1 {
		t.Errorf("Retry-After was not waited for: %v", err)
	}

	server = fake.New(t)
	server.Replies[fake.Sourcify][at("1")] = verified
	options := server.Options()
	options.Rate = 0.01
	client, _ = connect(t, options)
	ctx, cancel = context.WithTimeout(t.Context(), 30*time.Second) // the limiter sees at once that this is too soon
	defer cancel()
	for range 2 {
		_, _ = client.Source(ctx, target, nil)
	}
	if got := server.Requests(fake.Sourcify); got != 1 {
		t.Errorf("%d requests at a rate that allows one", got)
	}
}

func TestCacheFollowsTheCodeAndHoldsNoKey(t *testing.T) {
	server := fake.New(t)
	server.Replies[fake.Etherscan][at("1")] = strings.Replace(verified, "{}", "{} // "+fake.Key, 1)
	options := server.Options()
	options.CacheDir = t.TempDir()
	fetch := func(code string, wantRequests int) {
		t.Helper()
		client, target := connect(t, options)
		source, err := client.Source(t.Context(), target, []byte(code))
		if err != nil || source.VerifiedBy != "Etherscan" || source.Contract != "T" || server.Requests(fake.Etherscan) != wantRequests {
			t.Fatalf("got %+v, %v, after %d requests", source, err, server.Requests(fake.Etherscan))
		}
	}
	fetch("old", 1)
	fetch("old", 1)
	fetch("new", 2)
	files, _ := fs.Glob(os.DirFS(options.CacheDir), "sources/*/*")
	for _, file := range files {
		path := options.CacheDir + "/" + file
		if data, _ := os.ReadFile(path); strings.Contains(file+string(data), "SECRET") {
			t.Errorf("%s holds the key", file)
		}
		if err := os.Truncate(path, 30); err != nil {
			t.Fatal(err)
		}
	}
	fetch("old", 3)
}

func TestStateFallsBackThroughTheExplorers(t *testing.T) {
	server := fake.New(t)
	server.Accounts[at("1")] = fake.Account{Code: "6001", Storage: map[string]string{"0": "2a"}}
	options := server.Options()
	options.RPC = nil
	for _, fault := range []http.HandlerFunc{nil, fake.Refusal("Free API access is not supported for this chain. Please upgrade")} {
		server.Inject(fake.Etherscan, fault)
		client, target := connect(t, options)
		state, err := client.State(t.Context(), target.Network)
		if err != nil {
			t.Fatal(err)
		}
		code, _ := state.Code(t.Context(), target.Address)
		word, _ := state.Storage(t.Context(), target.Address, chain.Word{})
		if string(code) != "\x60\x01" || word[31] != 42 || state.Block != fake.Block || (server.Requests(fake.Blockscout) > 0) != (fault != nil) {
			t.Errorf("got %x and %x at block %d", code, word, state.Block)
		}
	}
	options.EtherscanKey = "SECRETBUTWRONG"
	client, target := connect(t, options)
	_, err := client.State(t.Context(), target.Network)
	wantError(t, err, "Etherscan refused the key")
}

func TestNodeFaults(t *testing.T) {
	for want, fault := range map[string]http.HandlerFunc{
		"refused the key":         fake.Reply(http.StatusOK, `{"error":{"code":-32000,"message":"API key `+fake.Key+` is disabled"}}`),
		"cannot be read":          fake.Reply(http.StatusOK, `{"result":null}`),
		"answered HTTP 404":       fake.Reply(http.StatusNotFound, "no such page"),
		"is not answering":        func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"is on bsc, not on chain": fake.Reply(http.StatusOK, `{"result":"0x38"}`),
	} {
		server := fake.New(t)
		server.Inject(fake.Node, slices.Repeat([]http.HandlerFunc{fault}, 20)...)
		client, target := connect(t, server.Options())
		_, err := client.State(t.Context(), target.Network)
		wantError(t, err, want)
	}
	_, err := chain.NewClient(chain.Options{RPC: []string{"wss://127.0.0.1/" + fake.Key}})
	wantError(t, err, "http:// or https://")
}

func TestPlace(t *testing.T) {
	options := fake.New(t).Options()
	options.Chain = ""
	client, _ := connect(t, options)
	for text, want := range map[string]string{
		at("1"): "424242:", "bsc:" + at("1"): "bsc:", "https://scan.invalid/address/" + at("1"): "unknown chain: a link to scan.invalid",
	} {
		target, _ := chain.ParseTarget(text)
		target, err := client.Place(t.Context(), target)
		if got := fmt.Sprint(target, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
