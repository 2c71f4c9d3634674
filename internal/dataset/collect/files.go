package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// reader reads the files of one shard.
type reader struct {
	disk   *project.Disk
	result Result
}

func readFiles(ctx context.Context, references []Reference) (*Result, error) {
	r := &reader{disk: project.NewDisk(nil)}
	for _, reference := range references {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var entries []*Entry
		var err error
		if bug := fault.Contain(func() { entries, err = r.reference(reference) }); bug != nil {
			err = bug
		}
		if err != nil {
			r.result.Drops = append(r.result.Drops, Drop{Reference: reference, Reason: strings.TrimPrefix(err.Error(), "nothing to scan: ")})
		}
		for index, entry := range entries {
			if entry.ID, entry.Stem = reference.ID, reference.Stem; len(entries) > 1 {
				entry.ID, entry.Stem = entry.ID+"#"+entry.Name, fmt.Sprint(entry.Stem, ".", index+1, ".", Stem(entry.Name))
			}
			r.result.Entries = append(r.result.Entries, entry)
		}
	}
	return &r.result, nil
}

func (r *reader) read(path string) (string, error) {
	if stamp := StampOf(path); !slices.Contains(r.result.Read, stamp) {
		r.result.Read = append(r.result.Read, stamp)
	}
	return project.ReadFile(path)
}

// reference reads the first file, and lets the others fill in what it lacks.
func (r *reader) reference(reference Reference) ([]*Entry, error) {
	entries, err := r.file(reference.Paths[0])
	if err != nil {
		return nil, err
	}
	for _, path := range reference.Paths[1:] {
		others, err := r.file(path)
		if errors.Is(err, evm.ErrNoCode) || errors.Is(err, errNoContract) { // as for an interface
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s, which belongs to it: %w", filepath.Base(path), err)
		}
		named := slices.IndexFunc(others, func(other *Entry) bool { return strings.EqualFold(other.Name, stemOf(path)) })
		if len(entries) == 1 && (len(others) == 1 || named >= 0) {
			complete(&entries[0].Contract, &others[max(named, 0)].Contract)
		}
	}
	return entries, nil
}

func complete(contract, from *record.Contract) {
	contract.Name = cmp.Or(contract.Name, from.Name)
	if len(contract.Sources) == 0 {
		contract.Sources, contract.File, contract.Remappings = from.Sources, from.File, from.Remappings
	}
	if contract.Compiler.Version == "" && (from.Compiler.Version != "" || from.Compiler.Libraries != nil) {
		contract.Compiler = from.Compiler
	}
	contract.ABI = either(contract.ABI, from.ABI)
	contract.CreationCode, contract.RuntimeCode = either(contract.CreationCode, from.CreationCode), either(contract.RuntimeCode, from.RuntimeCode)
	contract.ConstructorArguments = either(contract.ConstructorArguments, from.ConstructorArguments)
}

func either[Bytes ~[]byte](first, second Bytes) Bytes {
	if len(first) > 0 {
		return first
	}
	return second
}

var errNoContract = errors.New("not a contract: this JSON is neither a compiler's input or output nor an explorer's reply")

// file judges by content, as explorers' JSON is often saved as .sol.
func (r *reader) file(path string) ([]*Entry, error) {
	text, err := r.read(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(path), ".abi") {
		return []*Entry{{Contract: record.Contract{ABI: abiOf([]byte(text))}}}, nil
	}
	if bundle.LooksLikeJSON(text) {
		if entries := r.artifacts(path, text); entries != nil {
			return entries, nil
		}
	}
	compiled, isBytecode, err := input.Bytecode(path, text)
	switch {
	case isBytecode:
		return entriesOfCode(compiled), err
	case !bundle.LooksLikeJSON(text):
		entry := &Entry{}
		return []*Entry{entry}, r.solidity(&entry.Contract, path, text)
	}
	entry, err := decodeReply(text)
	switch {
	case errors.Is(err, bundle.ErrUnknown):
		return nil, errNoContract
	case err != nil:
		return nil, err
	case entry.Sources == nil && entry.CreationCode == nil && entry.RuntimeCode == nil:
		return nil, errors.New("not Solidity: the source is in another language, and there is no bytecode")
	}
	return []*Entry{entry}, nil
}

func entriesOfCode(compiled []evm.Compiled) (entries []*Entry) {
	for _, one := range compiled {
		contract := record.Contract{Name: one.Name, RuntimeCode: one.Code}
		if _, isCreation := evm.Runtime(one.Code); isCreation {
			contract.CreationCode, contract.RuntimeCode = one.Code, nil
		}
		entries = append(entries, &Entry{Contract: contract})
	}
	return entries
}

// artifacts seeks the source of those that hold none in the project around them.
func (r *reader) artifacts(path, text string) (entries []*Entry) {
	for _, contract := range decodeArtifacts(text) {
		for dir := filepath.Dir(path); len(contract.Sources) == 0 && project.IsSource(contract.File) && filepath.IsLocal(contract.File); dir = filepath.Dir(dir) {
			source := filepath.Join(dir, contract.File)
			if isRegular(source) {
				if text, err := r.read(source); err == nil {
					_ = r.solidity(&contract, source, text) // the code is worth a row without it
				}
				break
			}
			if dir == filepath.Dir(dir) {
				break
			}
		}
		entries = append(entries, &Entry{Contract: contract})
	}
	return entries
}
