package chain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// History is how a contract came to be, and how much it has been used. What is nil is not known.
type History struct {
	Deployment   *record.Deployment
	CreationCode []byte
	Transactions *int64
	// Capped says that there are more Transactions than were counted.
	Capped bool
}

// HistoryQuery says how far to look.
type HistoryQuery struct {
	// Head is the last block that counts, so that the answer does not depend on when it is asked for.
	Head uint64
	// Limit is the most transactions to count.
	Limit int64
	// Hash is that of the deployment if it is known already, for when no explorer lists transactions.
	Hash string
}

// LatestCode is Code at the newest block, for work that outlasts the states that a node keeps.
func (s *State) LatestCode(ctx context.Context, account Address) ([]byte, error) {
	query := url.Values{"address": {account.String()}, "tag": {"latest"}}
	return s.endpoint.data(ctx, rpcCall{"eth_getCode", []any{account.String(), "latest"}, query})
}

// History reads an address's past from the first explorer that serves its chain, and from the state's node.
func (c *Client) History(ctx context.Context, state *State, address Address, query HistoryQuery) (history History, err error) {
	var listed listing
	made := creation{TxHash: query.Hash}
	for _, i := range c.indexes(state.Network) {
		if listed, err = i.list(ctx, address, query.Head, query.Limit); errors.Is(err, errNotServed) {
			continue
		}
		if err == nil && listed.deployment == nil {
			made, err = i.creation(ctx, address)
			made.TxHash = cmp.Or(made.TxHash, query.Hash)
		}
		if err != nil {
			return History{}, err
		}
		history.Transactions, history.Capped = &listed.count, listed.capped
		break
	}
	tx := listed.deployment
	if tx == nil {
		if !strings.HasPrefix(made.TxHash, "0x") { // none, or the mark of a contract in the genesis block
			return history, nil
		}
		if tx, err = state.transaction(ctx, made); err != nil {
			return History{}, err
		}
	}
	history.Deployment, history.CreationCode = tx.deployment(), codeOf(made.CreationBytecode)
	if strings.EqualFold(tx.ContractAddress, address.String()) { // any other input is a call to a factory, or the factory's own code
		history.CreationCode = codeOf(tx.Input)
	}
	return history, state.place(ctx, history.Deployment, query.Head)
}

// transaction adds the node's record of a deployment to the explorer's. A node may have pruned its own.
func (s *State) transaction(ctx context.Context, made creation) (*transaction, error) {
	tx := &transaction{Hash: made.TxHash, BlockNumber: made.BlockNumber, TimeStamp: made.Timestamp}
	for _, method := range []string{"eth_getTransactionByHash", "eth_getTransactionReceipt"} {
		if err := s.endpoint.object(ctx, rpcCall{method, []any{made.TxHash}, url.Values{"txhash": {made.TxHash}}}, tx); err != nil {
			return nil, err
		}
	}
	return tx, nil
}

// place fills in what a deployment's block tells.
func (s *State) place(ctx context.Context, d *record.Deployment, head uint64) error {
	if d.Block == nil {
		return nil
	}
	var block struct {
		Timestamp    quantity
		Transactions []json.RawMessage
	}
	tag := fmt.Sprintf("0x%x", *d.Block)
	if err := s.endpoint.object(ctx, rpcCall{"eth_getBlockByNumber", []any{tag, false}, url.Values{"tag": {tag}, "boolean": {"false"}}}, &block); err != nil {
		return err
	}
	if len(block.Transactions) > 0 {
		d.BlockTransactions = new(int64(len(block.Transactions)))
	}
	d.Time, d.Confirmations = cmp.Or(d.Time, block.Timestamp.int64()), new(max(int64(head)-*d.Block, 0))
	return nil
}
