package collect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
)

// compilerSettings is solc's "settings", in its input or in a contract's metadata.
type compilerSettings struct {
	Optimizer struct {
		Enabled bool
		Runs    *int64
	}
	EVMVersion        string
	CompilationTarget map[string]string
	// Libraries is {path: {name: address}} in the input, and {"path:name": address} in metadata.
	Libraries map[string]json.RawMessage
}

// fill leaves alone what is known already. The settings may be nil.
func (s *compilerSettings) fill(compiler *record.Compiler) {
	if s == nil {
		return
	}
	compiler.Optimized, compiler.Runs = cmp.Or(compiler.Optimized, &s.Optimizer.Enabled), cmp.Or(compiler.Runs, s.Optimizer.Runs)
	compiler.EVMVersion = cmp.Or(compiler.EVMVersion, s.EVMVersion, "Default")
	if compiler.Libraries == nil {
		compiler.Libraries = []string{}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Libraries)) {
		var inFile map[string]any
		if json.Unmarshal(s.Libraries[key], &inFile) != nil {
			link(compiler, unqualified(key))
		}
		link(compiler, slices.Sorted(maps.Keys(inFile))...)
	}
}

func link(compiler *record.Compiler, libraries ...string) {
	for _, name := range libraries {
		if !slices.Contains(compiler.Libraries, name) {
			compiler.Libraries = append(compiler.Libraries, name)
		}
	}
}

func unqualified(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// compilerVersion spells a version as Etherscan does.
func compilerVersion(language, version string) string {
	switch {
	case version == "" || version[0] < '0' || version[0] > '9':
		return version
	case strings.EqualFold(language, "vyper"):
		release, _, _ := strings.Cut(version, "+")
		return "vyper:" + release
	}
	return "v" + strings.TrimSuffix(version, ".Emscripten.clang")
}

// decodeLoosely reads what fits. These documents are known to be JSON, and a field of another type is just not known.
func decodeLoosely(data []byte, into any) { _ = json.Unmarshal(data, into) }

// unquoted returns JSON that may have been given inside a string.
func unquoted(raw json.RawMessage) []byte {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return []byte(text)
	}
	return raw
}

// abiOf returns nil for anything but a list, such as "Contract source code not verified".
func abiOf(raw json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, unquoted(raw)) != nil || !bytes.HasPrefix(compact.Bytes(), []byte("[")) {
		return nil
	}
	return compact.Bytes()
}

// codeOf returns nil for anything but hexadecimal, which may have places for libraries that are not yet linked.
func codeOf(text string) (code record.Code) {
	if code.UnmarshalText([]byte(text)) == nil && len(code) > 0 { // the usual case, and several times quicker
		return code
	}
	if decoded, err := evm.DecodeText(text); err == nil {
		return decoded[0].Code
	}
	return nil
}

// scalar is a number or a truth value, which explorers give with or without quotes.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	*s = scalar(bytes.Trim(data, `"`))
	return nil
}

func (s scalar) flag() *bool {
	if value, err := strconv.ParseBool(string(s)); err == nil {
		return &value
	}
	return nil
}

func (s scalar) number() *int64 {
	if value, err := strconv.ParseInt(string(s), 10, 64); err == nil {
		return &value
	}
	return nil
}
