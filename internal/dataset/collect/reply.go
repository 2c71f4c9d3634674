package collect

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/solidity/bundle"
)

// reply has what explorers and compilers' inputs say beside the source, which package bundle reads.
type reply struct {
	Result json.RawMessage // the envelope around a row
	ABI    json.RawMessage

	// A row of Etherscan's, or of Blockscout's.
	SourceCode, ContractName, CompilerVersion, EVMVersion, LicenseType, SwarmSource string
	SimilarMatch, ConstructorArguments                                              string
	Library                                                                         *string
	OptimizationUsed, Runs, OptimizationRuns                                        scalar
	ExternalLibraries                                                               []struct{ Name string }
	CompilerSettings                                                                *compilerSettings

	// Sourcify's.
	Compilation struct {
		Language, Name, CompilerVersion string
		CompilerSettings                *compilerSettings
	}
	Deployment                        struct{ TransactionHash string }
	CreationBytecode, RuntimeBytecode struct {
		OnchainBytecode      string
		TransformationValues struct{ ConstructorArguments string }
	}

	// solc's standard input.
	Settings *compilerSettings
}

// decodeReply keeps a contract in another language, as DIVE does, but not its source.
func decodeReply(text string) (*Entry, error) {
	entry := &Entry{}
	sources, err := bundle.Decode(text)
	if err == nil {
		entry.Contract = record.Contract{
			Name: sources.Contract, File: sources.ContractFile, Sources: sources.Sources, Remappings: sources.Remappings,
			Proxy: sources.Proxy, Implementation: strings.ToLower(sources.Implementation),
		}
	} else if _, other := errors.AsType[bundle.LanguageError](err); !other {
		return nil, err
	}
	r := decodeRow([]byte(text))
	if r.Result != nil {
		r = decodeRow(r.Result)
	}
	r.describe(entry)
	return entry, nil
}

// decodeRow takes a row, a list of one, or Etherscan's standard JSON within a second pair of braces.
func decodeRow(data []byte) (r reply) {
	switch text := strings.TrimSpace(string(data)); {
	case strings.HasPrefix(text, "["):
		decodeLoosely(data, &[]*reply{&r})
	case strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}"):
		decodeLoosely([]byte(text[1:len(text)-1]), &r)
	default:
		decodeLoosely(data, &r)
	}
	return r
}

func (r *reply) describe(entry *Entry) {
	entry.Name = cmp.Or(entry.Name, r.ContractName, r.Compilation.Name)
	entry.ABI = abiOf(r.ABI)
	entry.CreationCode, entry.RuntimeCode = codeOf(r.CreationBytecode.OnchainBytecode), codeOf(r.RuntimeBytecode.OnchainBytecode)
	if r.SimilarMatch == "" { // or they are those of the contract that lent its source
		entry.ConstructorArguments = codeOf(cmp.Or(r.ConstructorArguments, r.CreationBytecode.TransformationValues.ConstructorArguments))
	}
	if hash := r.Deployment.TransactionHash; hash != "" {
		entry.Deployment = &record.Deployment{Hash: hash}
	}
	compiler := &entry.Compiler
	*compiler = record.Compiler{
		Version:   compilerVersion(r.Compilation.Language, cmp.Or(r.CompilerVersion, r.Compilation.CompilerVersion)),
		Optimized: r.OptimizationUsed.flag(), Runs: cmp.Or(r.Runs, r.OptimizationRuns).number(),
		EVMVersion: r.EVMVersion, License: r.LicenseType, SwarmSource: r.SwarmSource,
	}
	if r.Library != nil {
		entry.Library, compiler.Libraries = *r.Library, libraryNames(*r.Library)
	}
	for _, library := range r.ExternalLibraries {
		link(compiler, library.Name)
	}
	settings := cmp.Or(r.Settings, r.CompilerSettings, r.Compilation.CompilerSettings)
	if settings == nil && bundle.LooksLikeJSON(r.SourceCode) {
		settings = decodeRow([]byte(r.SourceCode)).Settings
	}
	settings.fill(compiler)
}

// libraryNames reads Etherscan's "Name:address;…", in which a name may follow an empty path.
func libraryNames(list string) []string {
	names := []string{}
	for library := range strings.SplitSeq(list, ";") {
		if parts := strings.Split(library, ":"); len(parts) > 1 {
			names = append(names, cmp.Or(parts[0], parts[1]))
		}
	}
	return names
}
