// Package bundle reads the JSON documents that hold a whole program: solc's standard input,
// and the replies of Etherscan, Blockscout and Sourcify.
package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Bundle is the sources of one program. Whoever submitted it chose every name in it.
type Bundle struct {
	Sources    map[string]string // text by solc's source unit name
	Remappings []string
	// Contract is the name of the deployed contract, and ContractFile its source, where the document says.
	Contract, ContractFile string
	// Proxy says that the explorer took it for a proxy, of Implementation if that is known.
	Proxy          bool
	Implementation string
}

// The reasons why a document yields no Solidity.
var (
	ErrUnverified = errors.New("the explorer has no verified source for this contract")
	ErrUnknown    = errors.New("not Solidity: this JSON is neither solc's standard input nor an explorer's reply with source")
)

// LanguageError says that the sources are in another language.
type LanguageError struct{ Language string }

func (e LanguageError) Error() string { return "not Solidity: the source is in " + e.Language }

// ServiceError is an explorer's refusal, saved in place of a reply.
type ServiceError struct{ Code, Message string }

func (e ServiceError) Error() string { return "the explorer answered with an error: " + e.Message }

// LooksLikeJSON reports whether a text starts as JSON does and Solidity cannot.
func LooksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// Decode reads a document of any of the known shapes.
func Decode(text string) (*Bundle, error) {
	bundle, err := decode(text)
	if err == nil && len(bundle.Sources) == 0 {
		err = errors.New("nothing to scan: the document lists no sources")
	}
	if err != nil {
		return nil, err
	}
	return bundle, nil
}

func decode(text string) (*Bundle, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") { // Etherscan's mark of standard JSON
		text = text[1 : len(text)-1]
	}
	data := []byte(text)
	if strings.HasPrefix(text, "[") {
		return decodeRows(data)
	}
	var fields map[string]json.RawMessage
	if err := unmarshal(data, &fields); err != nil {
		return nil, err
	}
	has := func(name string) bool { return fields[name] != nil }
	switch {
	case has("status") && has("result"):
		return decodeEnvelope(data)
	case has("SourceCode"):
		return decodeRows(data)
	case has("match") || has("customCode") || has("stdJsonInput") || has("compilation"):
		return decodeSourcify(data)
	case has("source_code") || has("is_verified") || has("creation_bytecode"):
		return decodeBlockscout(data)
	case has("input") && has("solcVersion"): // the build-info of Hardhat and Foundry
		return decodeStandard(fields["input"])
	case has("sources"):
		return decodeStandard(data)
	}
	var files sourceMap
	if json.Unmarshal(data, &files) != nil || len(files) == 0 {
		return nil, ErrUnknown
	}
	if bundle, err := (standardInput{Sources: files}).bundle(); err == nil {
		return bundle, nil
	}
	return nil, ErrUnknown
}

func unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(string(data[:syntaxError.Offset]), "\n")
		return fmt.Errorf("broken JSON at line %d: %w", line, err)
	}
	if err != nil {
		return ErrUnknown
	}
	return nil
}

type sourceMap map[string]struct{ Content *string }

type settings struct {
	Remappings        []string
	CompilationTarget map[string]string // only in metadata
}

// standardInput is solc's standard JSON input. A contract's metadata has the same fields.
type standardInput struct {
	Language string
	Sources  sourceMap
	Settings settings
}

func decodeStandard(data []byte) (*Bundle, error) {
	var input standardInput
	if err := unmarshal(data, &input); err != nil {
		return nil, err
	}
	return input.bundle()
}

func (in standardInput) bundle() (*Bundle, error) {
	if err := checkLanguage(in.Language); err != nil {
		return nil, err
	}
	bundle := &Bundle{Sources: map[string]string{}, Remappings: in.Settings.Remappings}
	for _, name := range slices.Sorted(maps.Keys(in.Sources)) {
		content := in.Sources[name].Content
		if content == nil {
			return nil, fmt.Errorf("source %q has no content, and URLs are not followed", name)
		}
		bundle.add(name, *content)
	}
	if len(in.Settings.CompilationTarget) == 1 {
		for file, contract := range in.Settings.CompilationTarget {
			bundle.ContractFile, bundle.Contract = file, contract
		}
	}
	return bundle, nil
}

func (b *Bundle) add(name, text string) {
	b.Sources[name] = strings.TrimPrefix(text, "\uFEFF") // the file's own mark, inside the JSON string
}

// single starts a bundle with the one file that an explorer gives apart from any others.
func single(file, contract, text string) *Bundle {
	bundle := &Bundle{Sources: map[string]string{}, ContractFile: cmp.Or(file, cmp.Or(contract, "Contract")+".sol")}
	bundle.add(bundle.ContractFile, text)
	return bundle
}

func checkLanguage(language string) error {
	if language = strings.TrimSpace(language); language == "" || strings.EqualFold(language, "Solidity") {
		return nil
	}
	if strings.EqualFold(language, "Vyper") {
		language = "Vyper"
	}
	return LanguageError{language}
}
