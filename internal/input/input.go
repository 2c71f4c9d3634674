// Package input turns what a user names into units of work that can be scanned apart from each other.
package input

import (
	"context"
	"io"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// Input is a file or a folder, the stream of a text by that name, or an address.
type Input struct {
	Name      string
	Stream    io.Reader
	IsAddress bool
	// Sealed keeps a stream from reaching the disk or a chain. Otherwise it stands for a file in the working directory.
	Sealed bool
}

// Options says which files of a folder are reported, and how imports are found.
type Options struct {
	Filter     Filter
	With       project.Role
	Remappings []project.Remapping
	Workers    int
}

// Unit is a piece of work. It has exactly one of Err, Document, Program and Address.
type Unit struct {
	// Entries are the results that it owes. A Program starts with one source for each.
	Entries []Entry
	Err     error
	// Document returns a text that needs nothing from the disk. It is late so that texts do not pile up.
	Document func() (string, error)
	Program  project.Program
	Address  *chain.Target
}

// Entry is one result to come.
type Entry struct {
	Name string
	// Place counts from 0 in the order of output.
	Place int
	// Named is false for a file that was found in a folder.
	Named bool
}

// Plan is all the work of a scan. Units are in the order of their first entries.
type Plan struct {
	Units   []Unit
	Entries int
	// LeftOut counts the tests and scripts that were passed over.
	LeftOut int
}

// target is an entry while it is being planned.
type target struct {
	Entry
	key    string
	stream io.Reader
	sealed bool
	pipe   bool // a file that can be read only once, such as a shell's <(command)

	err      error
	document func() (string, error)
	source   *project.Source
	address  *chain.Target
	listed   []chain.Listed // of a file of addresses
}

// Prepare finds the files of the inputs, follows their imports, and groups those that are linked.
// What cannot be read becomes a unit with an error. The only error returned is ctx's.
func Prepare(ctx context.Context, inputs []Input, options Options) (*Plan, error) {
	linker := &project.Linker{Disk: project.NewDisk(options.Remappings)}
	found := finder{disk: linker.Disk, options: options, seen: map[string]bool{}}
	for _, in := range inputs {
		found.add(in)
	}
	targets := found.targets
	parallel.Each(len(targets), options.Workers, func(index int) {
		if t := targets[index]; t.err == nil && t.address == nil && ctx.Err() == nil {
			if err := fault.Contain(func() { t.read(linker) }); err != nil {
				t.err = err
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	targets = number(targets)
	return &Plan{Units: group(targets, linker, options.Workers), Entries: len(targets), LeftOut: found.leftOut}, nil
}

// read judges a file by its content, since explorers' JSON is often saved as .sol.
func (t *target) read(linker *project.Linker) {
	var text string
	if t.stream == nil {
		text, t.err = project.ReadFile(t.key)
	} else {
		text, t.err = project.Read(t.stream)
	}
	onDisk := t.stream == nil && !t.pipe
	if !t.sealed && mayListAddresses(t.Name) {
		t.listed = chain.ParseList(text)
	}
	switch {
	case t.err != nil || t.listed != nil:
	case !t.sealed && !isDocument(t.Name, text):
		t.source = linker.Source(t.Name, t.key, text, onDisk)
		t.source.Reported = true
	case onDisk:
		t.document = func() (string, error) { return project.ReadFile(t.key) }
	default:
		t.document = func() (string, error) { return text, nil }
	}
}

// isDocument reports whether a text is something other than one Solidity file.
func isDocument(name, text string) bool {
	return bundle.LooksLikeJSON(text) || namesBytecode(name) || evm.LooksLikeHex(text)
}

func group(targets []*target, linker *project.Linker, workers int) []Unit {
	var roots []*project.Source
	entries := map[*project.Source]Entry{}
	for _, t := range targets {
		if t.source != nil {
			roots = append(roots, t.source)
			entries[t.source] = t.Entry
		}
	}
	programs := linker.Programs(roots, workers)
	var units []Unit
	for _, t := range targets {
		switch {
		case t.source == nil:
			units = append(units, Unit{Entries: []Entry{t.Entry}, Err: t.err, Document: t.document, Address: t.address})
		case len(programs) > 0 && programs[0][0] == t.source:
			unit := Unit{Program: programs[0]}
			for _, src := range unit.Program {
				if src.Reported {
					unit.Entries = append(unit.Entries, entries[src])
				}
			}
			units, programs = append(units, unit), programs[1:]
		}
	}
	return units
}
