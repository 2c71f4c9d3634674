package collect

import (
	"context"
	"errors"
	"strings"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/parallel"
)

// addressesAtOnce hides the wait for replies. The quota still sets the pace.
const addressesAtOnce = 4

// unsuitableError is a reason to drop an address that another try would not change.
type unsuitableError struct{ error }

func unsuitable(reason string) error { return unsuitableError{errors.New(reason)} }

func fetchAddresses(ctx context.Context, client *chain.Client, shard Shard, settings Settings) (*Result, error) {
	f := fetcher{client, settings, shard.Blocks, map[string]*chain.State{}}
	for name := range shard.Blocks {
		network, err := chain.ParseNetwork(name)
		if err == nil {
			f.states[name], err = client.State(ctx, network)
		}
		if err != nil {
			return nil, err
		}
	}
	entries, errs := make([]*Entry, len(shard.References)), make([]error, len(shard.References))
	parallel.Each(len(entries), addressesAtOnce, func(index int) {
		entries[index], errs[index] = f.fetch(ctx, shard.References[index])
	})
	result := &Result{}
	for index, err := range errs {
		_, lasting := errors.AsType[unsuitableError](err)
		switch outage := client.Outage(); {
		case err == nil:
			result.Entries = append(result.Entries, entries[index])
		case !lasting && outage != nil:
			return nil, outage
		default:
			result.Drops = append(result.Drops, Drop{shard.References[index], err.Error(), !lasting})
		}
	}
	return result, ctx.Err()
}

type fetcher struct {
	client   *chain.Client
	settings Settings
	blocks   map[string]uint64
	states   map[string]*chain.State
}

func (f fetcher) fetch(ctx context.Context, reference Reference) (*Entry, error) {
	target, err := chain.ParseTarget(reference.ID)
	if err != nil {
		return nil, unsuitableError{err}
	}
	state := f.states[target.Network.Name]
	code, err := state.LatestCode(ctx, target.Address)
	switch _, delegates := evm.DelegateOf(code); {
	case err != nil:
		return nil, err
	case len(code) == 0:
		return nil, unsuitable("no code: it is a wallet, has destroyed itself, or is on another chain")
	case delegates:
		return nil, unsuitable("no code of its own: it is a wallet that delegates by EIP-7702")
	}
	entry, err := f.verified(ctx, target)
	if err != nil {
		return nil, err
	}
	query := chain.HistoryQuery{Head: f.blocks[target.Network.Name], Limit: f.settings.MaxTransactions}
	if entry.Deployment != nil {
		query.Hash = entry.Deployment.Hash
	}
	history, err := f.client.History(ctx, state, target.Address, query)
	switch {
	case err != nil:
		return nil, err
	case history.Deployment == nil && !f.settings.KeepIncomplete:
		return nil, unsuitable("no deployment: no explorer knows the transaction that made it")
	case len(history.CreationCode) > 0:
		entry.CreationCode = history.CreationCode
	}
	entry.ID, entry.Stem, entry.Chain, entry.Address = reference.ID, reference.Stem, target.Network.Name, strings.ToLower(target.Address.String())
	entry.RuntimeCode, entry.Deployment, entry.Transactions, entry.Capped = code, history.Deployment, history.Transactions, history.Capped
	return entry, nil
}

func (f fetcher) verified(ctx context.Context, target chain.Target) (*Entry, error) {
	reply, err := f.client.Verification(ctx, target)
	none, unverified := errors.AsType[*chain.NoSourceError](err)
	switch {
	case unverified && f.settings.KeepIncomplete:
		return &Entry{}, nil
	case unverified:
		return nil, unsuitable("not verified: " + none.Error())
	case err != nil:
		return nil, err
	}
	return decodeReply(reply)
}
