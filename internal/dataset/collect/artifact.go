package collect

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// artifact is one contract as Foundry, Hardhat, Truffle, Remix or solc writes it. A scan needs only its code; a data set needs it all.
type artifact struct {
	ContractName, SourceName, SourcePath, Source string
	ABI, Metadata                                json.RawMessage
	Compiler                                     struct{ Name, Version string }
	Bytecode, DeployedBytecode, Bin              bytecode
	BinRuntime                                   bytecode `json:"bin-runtime"`
	LinkReferences                               linkReferences
	EVM, Data                                    struct{ Bytecode, DeployedBytecode bytecode }
}

type linkReferences map[string]map[string]any // by path, then by name

// bytecode is a string, or an object that has one.
type bytecode struct {
	Object         string
	LinkReferences linkReferences
}

func (b *bytecode) UnmarshalJSON(data []byte) error {
	type object bytecode
	if json.Unmarshal(data, &b.Object) != nil {
		decodeLoosely(data, (*object)(b))
	}
	return nil
}

type metadata struct {
	Language string
	Compiler struct{ Version string }
	Settings *compilerSettings
	Sources  map[string]struct{ License, Content string }
}

// compilation is one artifact, solc's combined or standard output, or Hardhat's build-info, which has the input too.
type compilation struct {
	artifact
	Version, SolcLongVersion string
	Contracts                map[string]json.RawMessage
	Output                   struct{ Contracts map[string]json.RawMessage }
	Input                    struct {
		Sources  map[string]struct{ Content string }
		Settings *struct {
			compilerSettings
			Remappings []string
		}
	}
}

// decodeArtifacts returns the contracts that have code, or nil if the text is no compiler's output.
func decodeArtifacts(text string) (contracts []record.Contract) {
	var c compilation
	decodeLoosely([]byte(text), &c)
	add := func(a *artifact, file, name string) {
		if contract := c.contract(a, file, name); contract.CreationCode != nil || contract.RuntimeCode != nil {
			contracts = append(contracts, contract)
		}
	}
	add(&c.artifact, cmp.Or(c.SourceName, c.SourcePath), c.ContractName)
	listed := c.Contracts
	if listed == nil {
		listed = c.Output.Contracts
	}
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		var one artifact // of --combined-json, under path:Name; standard output has a file's contracts here instead
		var several map[string]artifact
		decodeLoosely(listed[key], &one)
		decodeLoosely(listed[key], &several)
		add(&one, key[:max(len(key)-len(unqualified(key))-1, 0)], unqualified(key))
		for _, name := range slices.Sorted(maps.Keys(several)) {
			add(new(several[name]), key, name)
		}
	}
	return contracts
}

func (c *compilation) contract(a *artifact, file, name string) record.Contract {
	var meta metadata
	decodeLoosely(unquoted(a.Metadata), &meta)
	if meta.Settings != nil {
		for target, contract := range meta.Settings.CompilationTarget { // which has one entry
			file, name = target, contract
		}
	}
	contract := record.Contract{
		Name: name, File: file, ABI: abiOf(a.ABI), Sources: c.sources(a, file, meta),
		CreationCode: codeOf(cmp.Or(a.Bytecode.Object, a.Bin.Object, a.EVM.Bytecode.Object, a.Data.Bytecode.Object)),
		RuntimeCode:  codeOf(cmp.Or(a.DeployedBytecode.Object, a.BinRuntime.Object, a.EVM.DeployedBytecode.Object, a.Data.DeployedBytecode.Object)),
	}
	compiler := &contract.Compiler
	compiler.Version = compilerVersion(cmp.Or(meta.Language, a.Compiler.Name), cmp.Or(meta.Compiler.Version, a.Compiler.Version, c.SolcLongVersion, c.solcVersion()))
	compiler.License = meta.Sources[file].License
	meta.Settings.fill(compiler)
	if settings := c.Input.Settings; settings != nil {
		settings.fill(compiler)
		contract.Remappings = settings.Remappings
	}
	for _, references := range []linkReferences{a.LinkReferences, a.Bytecode.LinkReferences, a.EVM.Bytecode.LinkReferences} {
		if references != nil && compiler.Libraries == nil {
			compiler.Libraries = []string{}
		}
		for _, path := range slices.Sorted(maps.Keys(references)) {
			link(compiler, slices.Sorted(maps.Keys(references[path]))...)
		}
	}
	return contract
}

// solcVersion is that of --combined-json. Elsewhere "version" is something else.
func (c *compilation) solcVersion() string {
	if c.Contracts == nil {
		return ""
	}
	return c.Version
}

// sources returns those that the document holds and, where its metadata tells, that the contract needs.
func (c *compilation) sources(a *artifact, file string, meta metadata) map[string]string {
	sources := map[string]string{}
	for name, source := range c.Input.Sources {
		if _, needed := meta.Sources[name]; needed || meta.Sources == nil {
			sources[name] = source.Content
		}
	}
	for name, source := range meta.Sources {
		if source.Content != "" {
			sources[name] = source.Content
		}
	}
	if a.Source != "" && a.Compiler.Name != "vyper" {
		sources[cmp.Or(file, "Contract.sol")] = a.Source
	}
	return sources
}
