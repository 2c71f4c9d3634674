// Package collect turns what a user names into the records of a data set: addresses by asking explorers and
// nodes, and sources, artifacts and bytecode by reading them.
package collect

import (
	"cmp"
	"context"
	"os"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/dataset/record"
)

// DefaultMaxTransactions takes a hundred calls to count.
const DefaultMaxTransactions = 100_000

// SourcesFolder is where a data set keeps its copies of the contracts, which must not be taken for inputs.
const SourcesFolder = "sources"

// Settings says what is collected at an address.
type Settings struct {
	// KeepIncomplete keeps a contract that has no verified source or no known deployment.
	KeepIncomplete  bool  `json:"keep_incomplete"`
	MaxTransactions int64 `json:"max_transactions"`
}

// Reference is one thing to collect: an address, or the files of one contract.
type Reference struct {
	// ID is chain:0x…, or the first file's path as the user gave it.
	ID string `json:"id"`
	// Paths are absolute. An address has none.
	Paths []string `json:"paths,omitempty"`
	// Stem names its source in the data set.
	Stem string `json:"stem"`
}

// Key is the same for one address or file, however it was named.
func (r Reference) Key() string {
	if r.Paths != nil {
		return r.Paths[0]
	}
	return r.ID
}

// Shard is the references that one task collects. All are addresses, or none is.
type Shard struct {
	References []Reference `json:"references"`
	// Blocks has the last block that counts on each chain, by the chain's name.
	Blocks map[string]uint64 `json:"blocks,omitempty"`
	// Revision goes up when a file that was read has changed.
	Revision int `json:"revision,omitempty"`
}

// Entry is a contract that was collected.
type Entry struct {
	record.Contract
	Stem    string `json:"stem"`
	Chain   string `json:"chain,omitempty"`
	Address string `json:"address,omitempty"`
	// Library is the explorer's own list of linked libraries.
	Library string `json:"library,omitempty"`
	// Capped says that there are more Transactions than were counted.
	Capped bool `json:"capped,omitempty"`
}

// Drop is something that was named and gave no contract.
type Drop struct {
	Reference
	Reason string `json:"reason"`
	// Passing says that the cause may be gone on another try.
	Passing bool `json:"passing,omitempty"`
}

// Stamp tells whether a file has changed.
type Stamp struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

// StampOf gives a file that is gone no time.
func StampOf(path string) Stamp {
	if info, err := os.Stat(path); err == nil {
		return Stamp{path, info.Size(), info.ModTime().UnixNano()}
	}
	return Stamp{Path: path}
}

// Changed is false for a file that is gone: a data set outlives its inputs.
func (s Stamp) Changed() bool {
	now := StampOf(s.Path)
	return now != s && now.Modified != 0
}

// Result is what came of a shard, in its order.
type Result struct {
	Entries []*Entry
	Drops   []Drop
	// Read has the files that the entries and drops rest on.
	Read []Stamp
}

// Collect returns an error only if nothing can be said of the references, as when an explorer is down.
func Collect(ctx context.Context, client *chain.Client, shard Shard, settings Settings) (*Result, error) {
	if shard.Blocks == nil {
		return readFiles(ctx, shard.References)
	}
	settings.MaxTransactions = cmp.Or(settings.MaxTransactions, DefaultMaxTransactions)
	return fetchAddresses(ctx, client, shard, settings)
}
