package chain

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// endpoint answers JSON-RPC: by POST, or through Etherscan's proxy module.
type endpoint struct {
	*service
	path          string
	proxyModuleOf uint64 // the chain's ID
}

// rpcCall has its parameters in both forms.
type rpcCall struct {
	method string
	params []any
	query  url.Values
}

var errReverted = errors.New("says that the call reverted")

func (e endpoint) request(call rpcCall) request {
	if e.proxyModuleOf != 0 {
		query := url.Values{"chainid": {strconv.FormatUint(e.proxyModuleOf, 10)}, "module": {"proxy"}, "action": {call.method}}
		maps.Copy(query, call.query)
		return request{query: query}
	}
	body, _ := json.Marshal(map[string]any{ // of strings and maps of them, so it cannot fail
		"jsonrpc": "2.0", "id": 1, "method": call.method, "params": append([]any{}, call.params...),
	})
	return request{path: e.path, body: body, bearer: true}
}

// result hands read the result of a call. read reports whether it has the shape expected.
func (e endpoint) result(ctx context.Context, call rpcCall, read func(result []byte) bool) error {
	return e.call(ctx, e.request(call), func(status int, body []byte) error {
		var reply struct {
			Message       string
			Status        any // only in Etherscan's envelope, whose result is then no data but the reason
			Result, Error json.RawMessage
		}
		if json.Unmarshal(body, &reply) != nil {
			return unreadable(status)
		}
		if reply.Error != nil && string(reply.Error) != "null" {
			return rpcError(call.method, reply.Error)
		}
		if reply.Status == "0" {
			return classify(cmp.Or(textOf(reply.Result), reply.Message))
		}
		if !read(reply.Result) {
			return unreadable(status)
		}
		return nil
	})
}

// textOf returns "" for any JSON but a string.
func textOf(raw []byte) (text string) {
	_ = json.Unmarshal(raw, &text)
	return text
}

// data returns the result of a call that gives hexadecimal.
func (e endpoint) data(ctx context.Context, call rpcCall) (data []byte, err error) {
	err = e.result(ctx, call, func(result []byte) bool {
		digits, isHex := strings.CutPrefix(textOf(result), "0x")
		data, err = hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
		return isHex && err == nil
	})
	return data, err
}

// object reads the result of a call into a value, which a result of null leaves as it is.
func (e endpoint) object(ctx context.Context, call rpcCall, into any) error {
	return e.result(ctx, call, func(result []byte) bool { return json.Unmarshal(result, into) == nil })
}

func rpcError(method string, raw json.RawMessage) error {
	const limitExceeded, reverted = -32005, 3 // EIP-1474
	var fault struct {
		Code    int
		Message string
	}
	if json.Unmarshal(raw, &fault) != nil {
		fault.Message = strings.Trim(string(raw), `"`)
	}
	failedInEVM := func(phrase string) bool { return strings.Contains(strings.ToLower(fault.Message), phrase) }
	switch {
	case fault.Code == limitExceeded:
		return transientError{reason: fault.Message}
	// First, as the contract chooses a revert's text and could pass for a refused key.
	case method == "eth_call" && (fault.Code == reverted ||
		slices.ContainsFunc([]string{"revert", "invalid opcode", "invalid jump", "out of gas", "evm error", "execution error", "stack underflow"}, failedInEVM)):
		return errReverted
	}
	return classify(fault.Message)
}

func (e endpoint) number(ctx context.Context, method string) (uint64, error) {
	data, err := e.data(ctx, rpcCall{method: method})
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseUint(hex.EncodeToString(data), 16, 64)
	if err != nil {
		return 0, e.describe(errors.New("did not answer " + method + " with a number"))
	}
	return number, nil
}
