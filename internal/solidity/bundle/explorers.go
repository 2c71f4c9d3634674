package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// decodeEnvelope reads the {status, message, result} of Etherscan and its look-alikes.
func decodeEnvelope(data []byte) (*Bundle, error) {
	var envelope struct {
		Status  json.Number
		Message string
		Result  json.RawMessage
	}
	if err := unmarshal(data, &envelope); err != nil {
		return nil, err
	}
	if envelope.Status == "1" {
		return decodeRows(envelope.Result)
	}
	var detail string
	_ = json.Unmarshal(envelope.Result, &detail) // it may be null or a list, and then the message tells
	if detail = cmp.Or(detail, envelope.Message); strings.Contains(detail, "not verified") {
		return nil, ErrUnverified
	}
	return nil, ServiceError{Message: detail}
}

// row is a result of getsourcecode.
type row struct {
	SourceCode                    *string
	ContractName, CompilerVersion string
	// Etherscan's
	ContractFileName, Proxy, Implementation string
	// Blockscout's
	Address, FileName, ImplementationAddress string
	IsProxy                                  any
	AdditionalSources                        []struct{ Filename, SourceCode string }
	CompilerSettings                         json.RawMessage
}

// decodeRows takes a list of one row, or the row alone.
func decodeRows(data []byte) (*Bundle, error) {
	if !bytes.HasPrefix(data, []byte("[")) {
		data = bytes.Join([][]byte{[]byte("["), data, []byte("]")}, nil)
	}
	var rows []row
	if err := unmarshal(data, &rows); err != nil {
		return nil, err
	}
	if len(rows) != 1 || rows[0].SourceCode == nil && rows[0].Address == "" {
		return nil, ErrUnknown
	}
	return rows[0].bundle()
}

func (r row) bundle() (*Bundle, error) {
	if r.SourceCode == nil || strings.TrimSpace(*r.SourceCode) == "" {
		return nil, ErrUnverified
	}
	if strings.HasPrefix(r.CompilerVersion, "vyper") || strings.HasSuffix(r.FileName, ".vy") {
		return nil, LanguageError{"Vyper"}
	}
	bundle := single(cmp.Or(r.FileName, r.ContractFileName), r.ContractName, *r.SourceCode)
	if LooksLikeJSON(*r.SourceCode) {
		var err error
		if bundle, err = decode(*r.SourceCode); err != nil {
			return nil, err
		}
		bundle.ContractFile = r.ContractFileName
	}
	for _, other := range r.AdditionalSources {
		bundle.add(other.Filename, other.SourceCode)
	}
	var compiler settings
	if json.Unmarshal(r.CompilerSettings, &compiler) == nil {
		bundle.Remappings = append(bundle.Remappings, compiler.Remappings...)
	}
	bundle.name(r.ContractName)
	bundle.Proxy = r.Proxy != "" && r.Proxy != "0" || r.IsProxy == true || r.IsProxy == "true"
	bundle.Implementation = cmp.Or(r.Implementation, r.ImplementationAddress)
	return bundle, nil
}

// name records the deployed contract, given as Name or as path:Name.
func (b *Bundle) name(qualified string) {
	if colon := strings.LastIndexByte(qualified, ':'); colon >= 0 {
		b.ContractFile, qualified = qualified[:colon], qualified[colon+1:]
	}
	b.Contract = cmp.Or(qualified, b.Contract)
}

// decodeSourcify reads /v2/contract, with whichever fields were asked for.
func decodeSourcify(data []byte) (*Bundle, error) {
	var reply struct {
		Match, CustomCode, Message string
		Sources                    sourceMap
		Metadata                   standardInput
		StdJSONInput               standardInput
		Compilation                struct {
			Language, Name, FullyQualifiedName string
			CompilerSettings                   settings
		}
		ProxyResolution struct {
			IsProxy         bool
			Implementations []struct{ Address string }
		}
	}
	if err := unmarshal(data, &reply); err != nil {
		return nil, err
	}
	input := reply.StdJSONInput
	if reply.Sources != nil {
		input.Sources = reply.Sources
	}
	switch {
	case reply.CustomCode != "":
		return nil, ServiceError{reply.CustomCode, cmp.Or(reply.Message, reply.CustomCode)}
	case input.Sources == nil && reply.Match == "":
		return nil, ErrUnverified
	case input.Sources == nil:
		return nil, errors.New("this reply of Sourcify has no sources: ask it for fields=all")
	}
	input.Language = cmp.Or(reply.Compilation.Language, input.Language, reply.Metadata.Language)
	input.Settings.CompilationTarget = reply.Metadata.Settings.CompilationTarget
	for _, other := range []settings{reply.Compilation.CompilerSettings, reply.Metadata.Settings} {
		if input.Settings.Remappings == nil {
			input.Settings.Remappings = other.Remappings
		}
	}
	bundle, err := input.bundle()
	if err != nil {
		return nil, err
	}
	bundle.name(cmp.Or(reply.Compilation.FullyQualifiedName, reply.Compilation.Name))
	bundle.Proxy = reply.ProxyResolution.IsProxy
	if len(reply.ProxyResolution.Implementations) > 0 {
		bundle.Implementation = reply.ProxyResolution.Implementations[0].Address
	}
	return bundle, nil
}

// decodeBlockscout reads /api/v2/smart-contracts.
func decodeBlockscout(data []byte) (*Bundle, error) {
	type file struct {
		Path string `json:"file_path"`
		Text string `json:"source_code"`
	}
	var reply struct {
		file
		Name, Language  string
		Others          []file   `json:"additional_sources"`
		Settings        settings `json:"compiler_settings"`
		Implementations []struct {
			Address string
			Hash    string `json:"address_hash"`
		}
	}
	if err := unmarshal(data, &reply); err != nil {
		return nil, err
	}
	if strings.TrimSpace(reply.Text) == "" {
		return nil, ErrUnverified
	}
	if err := checkLanguage(reply.Language); err != nil {
		return nil, err
	}
	bundle := single(reply.Path, reply.Name, reply.Text)
	for _, other := range reply.Others {
		bundle.add(other.Path, other.Text)
	}
	bundle.name(reply.Name)
	bundle.Remappings = reply.Settings.Remappings
	if bundle.Proxy = len(reply.Implementations) > 0; bundle.Proxy {
		bundle.Implementation = cmp.Or(reply.Implementations[0].Hash, reply.Implementations[0].Address)
	}
	return bundle, nil
}
