package chain

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"sync"
)

// State reads one chain as it stood at one block, so that all that is read agrees.
// It asks for each thing once, and is safe for concurrent use.
type State struct {
	Network Network
	Block   uint64

	endpoint endpoint
	answers  sync.Map // the call, printed -> func() ([]byte, error)
}

// State reads the latest block of a chain, from the first endpoint that answers.
func (c *Client) State(ctx context.Context, network Network) (*State, error) {
	endpoints, err := c.endpoints(ctx, network)
	if err != nil {
		return nil, err
	}
	for _, e := range endpoints {
		var block uint64
		if block, err = e.number(ctx, "eth_blockNumber"); err == nil {
			return &State{Network: network, Block: block, endpoint: e}, nil
		}
		if errors.Is(err, ErrKeyRefused) {
			break // the user must hear of it
		}
	}
	return nil, err
}

func (s *State) ask(ctx context.Context, method string, query url.Values, params ...any) ([]byte, error) {
	tag := fmt.Sprintf("0x%x", s.Block)
	query.Set("tag", tag)
	answer, _ := s.answers.LoadOrStore(method+query.Encode(), sync.OnceValues(func() ([]byte, error) {
		return s.endpoint.data(ctx, rpcCall{method, append(params, tag), query})
	}))
	return answer.(func() ([]byte, error))()
}

// Code returns the runtime code of an account, which is empty if it has none.
func (s *State) Code(ctx context.Context, account Address) ([]byte, error) {
	return s.ask(ctx, "eth_getCode", url.Values{"address": {account.String()}}, account.String())
}

// Storage returns one slot of an account's storage.
func (s *State) Storage(ctx context.Context, account Address, slot Word) (word Word, err error) {
	position := "0x" + new(big.Int).SetBytes(slot[:]).Text(16) // a quantity, which some nodes refuse with leading zeros
	data, err := s.ask(ctx, "eth_getStorageAt", url.Values{"address": {account.String()}, "position": {position}}, account.String(), position)
	if err != nil {
		return word, err
	}
	if len(data) > len(word) {
		return word, s.endpoint.describe(errors.New("sent more than 32 bytes for a storage slot"))
	}
	copy(word[len(word)-len(data):], data)
	return word, nil
}

// addressFrom calls a function that takes nothing and returns an address. ok is false if the contract has none such.
func (s *State) addressFrom(ctx context.Context, from, contract Address, selector uint32) (address Address, ok bool, err error) {
	input := fmt.Sprintf("0x%08x", selector)
	message := map[string]string{"from": from.String(), "to": contract.String(), "data": input}
	data, err := s.ask(ctx, "eth_call", url.Values{"from": {from.String()}, "to": {contract.String()}, "data": {input}}, message)
	if errors.Is(err, errReverted) {
		return address, false, nil
	}
	if err != nil || len(data) < len(Word{}) {
		return address, false, err
	}
	word := Word(data)
	return word.Address(), [12]byte(word[:]) == [12]byte{}, nil
}
