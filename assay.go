// Package assay scans smart contracts for vulnerabilities, and for what a token's owner can do to its holders.
// It needs no compiler. Make a [Scanner] with [New], and give it [Input]s.
package assay

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"runtime"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// MaxSize is the most bytes that one file or text may hold.
const MaxSize = project.MaxSize

// Input is something to scan: Solidity, solc's standard JSON input, or an explorer's saved reply, or an address.
type Input struct{ local input.Input }

// Path is a file, or a folder of .sol files. Imports are found as Foundry, Hardhat and Truffle find them.
// A file that lists addresses stands for each of them.
func Path(path string) Input { return Input{local: input.Input{Name: path}} }

// Stream is a text that stands for a file in the working directory, as standard input does.
func Stream(name string, stream io.Reader) Input {
	return Input{local: input.Input{Name: name, Stream: stream}}
}

// Content is a text from someone who is not trusted: nothing in it can make the scan read a file or reach a chain.
func Content(name string, content []byte) Input {
	return Input{local: input.Input{Name: name, Stream: bytes.NewReader(content), Sealed: true}}
}

// Sources is [Content] for Solidity files that import each other, by path. They give one result.
func Sources(name string, files map[string]string) Input {
	type source struct {
		Content string `json:"content"`
	}
	sources := make(map[string]source, len(files))
	for path, text := range files {
		sources[path] = source{text}
	}
	standardJSON, _ := json.Marshal(map[string]any{"language": "Solidity", "sources": sources}) // strings cannot fail
	return Content(name, standardJSON)
}

// Address is a deployed contract: 0x…, chain:0x…, or a link to its page on an explorer.
// The link is only read, never opened: a scan reaches no URL but those of [ChainOptions].
func Address(text string) Input { return Input{local: input.Input{Name: text, IsAddress: true}} }

// IsAddress reports whether a text was meant for [Address], even if it is faulty.
func IsAddress(text string) bool { return chain.LooksLikeTarget(text) }

// Chains returns the names of the chains that are known by name.
func Chains() []string {
	names := make([]string, len(chain.Networks))
	for index, network := range chain.Networks {
		names[index] = network.Name
	}
	return names
}

// ChainOptions says where deployed contracts are read. The zero value uses Sourcify and public nodes.
type ChainOptions = chain.Options

// Role is a set of the kinds of code that are read for their meaning but not reported.
type Role = project.Role

// The roles.
const (
	Dependencies = project.Dependency
	Tests        = project.Test
	Scripts      = project.Script
)

// Options configures a Scanner. The zero value runs every rule and the built-in model over a project's own code.
type Options struct {
	// Rules and ExcludeRules hold rule IDs, categories or kinds. With no Rules, all are run.
	Rules, ExcludeRules []string
	// Include and Exclude are glob patterns that choose among the files of a folder or of standard JSON.
	Include, Exclude []string
	// With adds code that is otherwise left out, as in Tests|Scripts.
	With Role
	// Remappings, as [context:]prefix=target from the working directory, come before a project's own.
	Remappings []string
	// Workers is how many inputs are scanned at once. The default is one for each core.
	Workers int
	// Chain is used only for addresses.
	Chain ChainOptions
	// Bytecode judges the code at an address without seeking its source.
	Bytecode bool
	// IgnoreComments reports the findings that suppression comments would accept. They count only in
	// Solidity from [Path] and [Stream]: never in [Content], in JSON or at an address.
	IgnoreComments bool
	// Model is the folder of a model that "assay train" made, or its name on the Hugging Face hub.
	// The default is the built-in one. NoModel leaves the scan to the rules.
	Model   string
	NoModel bool
	// Downloading, if set, is told how each download of a model advances.
	Downloading func(file string, done, total int64) `json:"-"`
	// CacheDir, if set, is where the model's scores are kept for code that is scanned again.
	CacheDir string
}

// Scanner scans inputs with fixed options. It is safe for concurrent use.
type Scanner struct {
	rules    []*Rule
	input    input.Options
	chains   *chain.Client
	bytecode bool
	comments bool
	scorer   *model.Scorer // nil without a model
}

// New checks the options and returns a Scanner.
func New(options Options) (*Scanner, error) {
	s := &Scanner{input: input.Options{With: options.With, Workers: options.Workers}, bytecode: options.Bytecode, comments: !options.IgnoreComments}
	if options.Workers <= 0 {
		s.input.Workers = runtime.GOMAXPROCS(0)
	}
	var err error
	if s.rules, err = selectRules(Rules(), options.Rules, options.ExcludeRules); err != nil {
		return nil, err
	}
	if s.input.Filter, err = input.NewFilter(options.Include, options.Exclude); err != nil {
		return nil, err
	}
	if s.chains, err = chain.NewClient(options.Chain); err != nil {
		return nil, err
	}
	for _, text := range options.Remappings {
		remapping, err := project.ParseRemapping(text)
		if err != nil {
			return nil, err
		}
		s.input.Remappings = append(s.input.Remappings, remapping)
	}
	if err := s.openModel(options); err != nil {
		return nil, err
	}
	return s, nil
}

// Rules returns the rules that the scanner runs, sorted by ID.
func (s *Scanner) Rules() []*Rule { return s.rules }

// Scan returns one result for each file, in the order given and by name within a folder.
// An input that cannot be scanned has a result with the status [Failed]; the only error is ctx's.
// For a large input, [Scanner.Plan] hands over the results as they come.
func (s *Scanner) Scan(ctx context.Context, inputs ...Input) ([]Result, error) {
	plan, err := s.Plan(ctx, inputs...)
	if err != nil {
		return nil, err
	}
	results := make([]Result, 0, plan.Len())
	err = plan.Run(ctx, func(result Result) error {
		results = append(results, result)
		return nil
	})
	return results, err
}
