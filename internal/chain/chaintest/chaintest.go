// Package chaintest is a node, Sourcify, Etherscan and Blockscout on one local server, for tests.
package chaintest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/assay-scan/assay/internal/chain"
)

const (
	// ChainID is no real chain's, so that nothing can fall back on a public node.
	ChainID = 424242
	// Key is the one that the explorers accept. The node's URL has it too.
	Key = "SECRETKEY1234567890"
	// Block is the number of the latest block.
	Block = 77
)

// The services, as named in Server's maps.
const (
	Node       = "node"
	Sourcify   = "sourcify"
	Etherscan  = "etherscan"
	Blockscout = "blockscout"
)

// Account is what the node knows of an address. All values are hexadecimal, without 0x.
type Account struct {
	Code    string
	Storage map[string]string
	Calls   map[string]string // results by call data; any other call reverts
}

// Server answers from its maps, which must be filled before it is asked. Addresses are in lower case.
type Server struct {
	URL      string
	Accounts map[string]Account
	// Replies holds each explorer's reply by address. Any other address is unverified.
	Replies map[string]map[string]string
	// Transactions and Creations are the explorers' lists, by address.
	Transactions map[string][]Row
	Creations    map[string]Row
	// Objects has the node's JSON for a block, by its number in hexadecimal, and for a transaction and its receipt, by hash.
	Objects map[string]string

	mutex    sync.Mutex
	faults   map[string][]http.HandlerFunc
	requests map[string]int
}

// New starts a server that lasts as long as the test.
func New(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{
		Accounts: map[string]Account{}, Replies: map[string]map[string]string{Sourcify: {}, Etherscan: {}, Blockscout: {}},
		Transactions: map[string][]Row{}, Creations: map[string]Row{}, Objects: map[string]string{},
		faults: map[string][]http.HandlerFunc{}, requests: map[string]int{},
	}
	mux := http.NewServeMux()
	mux.Handle("POST /node/"+Key, s.serve(Node, s.node))
	mux.Handle("GET /sourcify/v2/contract/{chain}/{address}", s.serve(Sourcify, s.sourcify))
	mux.Handle("GET /etherscan", s.serve(Etherscan, s.etherscan))
	mux.Handle("GET /blockscout/{chain}/api", s.serve(Blockscout, s.blockscout))
	mux.Handle("POST /blockscout/{chain}/json-rpc", s.serve(Blockscout, s.blockscout))
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Options points every service at the server.
func (s *Server) Options() chain.Options {
	return chain.Options{
		Chain: fmt.Sprint(ChainID), RPC: []string{s.URL + "/node/" + Key}, Rate: 1000, EtherscanKey: Key, BlockscoutKey: Key,
		SourcifyURL: s.URL + "/sourcify", EtherscanURL: s.URL + "/etherscan", BlockscoutURL: s.URL + "/blockscout",
	}
}

// Verify gives Sourcify the sources of an address, by path, and the name of its contract as path:Name.
func (s *Server) Verify(address, contract string, sources map[string]string) {
	files := map[string]any{}
	for name, text := range sources {
		files[name] = map[string]string{"content": text}
	}
	compilation := map[string]string{"language": "Solidity", "fullyQualifiedName": contract}
	reply, _ := json.Marshal(map[string]any{"match": "exact_match", "sources": files, "compilation": compilation})
	s.Replies[Sourcify][strings.ToLower(address)] = string(reply)
}

// Inject makes these handlers answer a service's next requests, one each. A nil one lets its request through.
func (s *Server) Inject(service string, faults ...http.HandlerFunc) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults[service] = faults
}

// Reply is a fault that answers with a status and a body.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Refusal is a fault in Etherscan's envelope, which arrives with HTTP 200.
func Refusal(reason string) http.HandlerFunc {
	return Reply(http.StatusOK, fmt.Sprintf(`{"status":"0","message":"NOTOK","result":%q}`, reason))
}

// Requests counts those that a service has had.
func (s *Server) Requests(service string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests[service]
}

func (s *Server) serve(service string, answer func(*http.Request) http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var handler http.HandlerFunc
		s.mutex.Lock()
		s.requests[service]++
		if faults := s.faults[service]; len(faults) > 0 {
			handler, s.faults[service] = faults[0], faults[1:]
		}
		s.mutex.Unlock()
		if handler == nil {
			handler = answer(r)
		}
		handler(w, r)
	}
}

func (s *Server) sourcify(r *http.Request) http.HandlerFunc {
	if reply, verified := s.Replies[Sourcify][strings.ToLower(r.PathValue("address"))]; verified {
		return Reply(http.StatusOK, reply)
	}
	return Reply(http.StatusNotFound, `{"match":null,"creationMatch":null,"runtimeMatch":null}`)
}

func (s *Server) etherscan(r *http.Request) http.HandlerFunc {
	query := r.URL.Query()
	switch {
	case query.Get("apikey") != Key:
		return Refusal("Invalid API Key (#err2)|" + query.Get("apikey"))
	case query.Get("chainid") != fmt.Sprint(ChainID):
		return Refusal("Missing or unsupported chainid parameter (required for v2 api)")
	case query.Get("module") == "proxy":
		return s.rpc(query.Get("action"), cmp.Or(query.Get("address"), query.Get("to"), query.Get("txhash"), query.Get("tag")), cmp.Or(query.Get("position"), query.Get("data")))
	}
	return s.explorer(Etherscan, r)
}

func (s *Server) blockscout(r *http.Request) http.HandlerFunc {
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return Reply(http.StatusUnauthorized, `{"error":"Unauthorized"}`)
	case r.Method == http.MethodPost:
		return s.node(r)
	}
	return s.explorer(Blockscout, r)
}

func (s *Server) explorer(service string, r *http.Request) http.HandlerFunc {
	switch query := r.URL.Query(); query.Get("action") {
	case "txlist":
		return s.txlist(query)
	case "getcontractcreation":
		return s.creation(query.Get("contractaddresses"))
	}
	const unverified = `{"status":"1","message":"OK","result":[{"SourceCode":"","ABI":"Contract source code not verified"}]}`
	return Reply(http.StatusOK, cmp.Or(s.Replies[service][strings.ToLower(r.URL.Query().Get("address"))], unverified))
}

func (s *Server) node(r *http.Request) http.HandlerFunc {
	var call struct {
		Method string
		Params []any
	}
	if json.NewDecoder(r.Body).Decode(&call) != nil {
		return Reply(http.StatusBadRequest, "")
	}
	params := append(call.Params, "", "") //nolint:gocritic // padding, so that both can be read
	if message, isCall := params[0].(map[string]any); isCall {
		params[0], params[1] = message["to"], message["data"]
	}
	return s.rpc(call.Method, fmt.Sprint(params[0]), fmt.Sprint(params[1]))
}

func (s *Server) rpc(method, address, argument string) http.HandlerFunc {
	account, argument := s.Accounts[strings.ToLower(address)], strings.TrimPrefix(argument, "0x")
	var result string
	switch method {
	case "eth_chainId":
		result = big.NewInt(ChainID).Text(16)
	case "eth_blockNumber":
		result = big.NewInt(Block).Text(16)
	case "eth_getBlockByNumber", "eth_getTransactionByHash", "eth_getTransactionReceipt":
		return Reply(http.StatusOK, `{"jsonrpc":"2.0","id":1,"result":`+cmp.Or(s.Objects[address], "null")+`}`)
	case "eth_getCode":
		result = account.Code
	case "eth_getStorageAt":
		result = fmt.Sprintf("%064s", account.Storage[argument])
	case "eth_call":
		if account.Calls[argument] != "" {
			result = fmt.Sprintf("%064s", account.Calls[argument])
		} else if account.Code != "" {
			return Reply(http.StatusOK, `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"execution reverted: Invalid API Key"}}`)
		}
	}
	return Reply(http.StatusOK, `{"jsonrpc":"2.0","id":1,"result":"0x`+result+`"}`)
}
