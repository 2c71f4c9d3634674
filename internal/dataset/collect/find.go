package collect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// Found is what some inputs name, in their order and each thing once.
type Found struct {
	References []Reference
	// Faults has the entries that could not be understood, by the absolute path of each list or folder.
	Faults map[string][]Drop
}

// Finder expands inputs: addresses, lists of them, files and folders.
type Finder struct {
	// Client tells the chain of an address that names none.
	Client *chain.Client
	// Stdin is the list that "-" stands for.
	Stdin io.Reader
	// Output is the data set's own folder, which may lie within an input.
	Output string

	found Found
	seen  map[string]bool
}

// Find returns an error for an input that names nothing at all.
func (f *Finder) Find(ctx context.Context, inputs []string) (Found, error) {
	f.found, f.seen = Found{Faults: map[string][]Drop{}}, map[string]bool{}
	defer func() { f.found, f.seen = Found{}, nil }()
	for _, name := range inputs {
		if err := f.input(ctx, name); err != nil {
			return Found{}, fmt.Errorf("%s: %w", chain.Redact(name), project.Cause(err))
		}
	}
	return f.found, nil
}

func (f *Finder) add(reference Reference) {
	if !f.seen[reference.Key()] {
		f.seen[reference.Key()] = true
		f.found.References = append(f.found.References, reference)
	}
}

func (f *Finder) input(ctx context.Context, name string) error {
	if name == "-" {
		return f.list(ctx, "<stdin>", name, f.Stdin)
	}
	info, err := os.Stat(name)
	if err != nil && chain.LooksLikeTarget(name) {
		target, err := chain.ParseTarget(name)
		if err != nil {
			return err
		}
		return f.address(ctx, target)
	} else if err != nil {
		return err
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case info.IsDir():
		return f.folder(name, path)
	case extension == ".xlsx" || extension == ".xls" || extension == ".ods":
		return errors.New("this is a workbook: save the sheet as CSV")
	case project.IsSource(name) || companionRank(name) >= 0:
		f.add(fileReference(name, project.NewDisk(nil).Key(path)))
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return f.list(ctx, name, path, file)
}

func (f *Finder) list(ctx context.Context, name, key string, stream io.Reader) error {
	text, err := project.Read(stream)
	if err != nil {
		return err
	}
	entries, err := parseList(text)
	if err != nil {
		return err
	}
	f.found.Faults[key] = nil
	for _, entry := range entries {
		if entry.Err == nil && entry.Target.UnknownHost != "" {
			entry.Target, entry.Err = f.Client.Place(ctx, entry.Target)
		}
		if entry.Err != nil {
			f.fault(key, fmt.Sprint(name, ":", entry.Line), entry.Err)
		} else if err := f.address(ctx, entry.Target); err != nil {
			return err
		}
	}
	return nil
}

func (f *Finder) fault(input, id string, cause error) {
	f.found.Faults[input] = append(f.found.Faults[input], Drop{Reference: Reference{ID: id}, Reason: cause.Error()})
}

func (f *Finder) address(ctx context.Context, target chain.Target) error {
	target, err := f.Client.Place(ctx, target)
	if err == nil {
		address := strings.ToLower(target.Address.String())
		f.add(Reference{ID: target.Network.Name + ":" + address, Stem: address})
	}
	return err
}

func fileReference(shown string, paths ...string) Reference {
	return Reference{ID: filepath.ToSlash(filepath.Clean(shown)), Paths: paths, Stem: Stem(stemOf(shown))}
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Stem makes a name that someone else chose safe for a file's, with no dot in it.
func Stem(name string) string {
	const longest = 80
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if safe == "" {
		return "_"
	}
	return safe[:min(len(safe), longest)]
}
