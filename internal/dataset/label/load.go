package label

import (
	"fmt"
	"path/filepath"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// Load is a Loader for a file that holds a whole contract: Solidity, an explorer's reply, or bytecode.
func Load(path string) (*record.Contract, error) {
	text, err := project.ReadFile(path)
	if err != nil {
		return nil, err
	}
	contract := &record.Contract{ID: filepath.ToSlash(path)}
	switch compiled, isBytecode, err := input.Bytecode(path, text); {
	case err != nil:
		return nil, err
	case isBytecode && len(compiled) != 1:
		return nil, fmt.Errorf("%s has %d contracts, not one", path, len(compiled))
	case isBytecode:
		contract.Name, contract.RuntimeCode = compiled[0].Name, runtimeCode(&record.Contract{CreationCode: compiled[0].Code})
	case bundle.LooksLikeJSON(text):
		sources, err := bundle.Decode(text)
		if err != nil {
			return nil, err
		}
		contract.Name, contract.File, contract.Sources, contract.Remappings = sources.Contract, sources.ContractFile, sources.Sources, sources.Remappings
	default:
		contract.Sources = map[string]string{filepath.Base(path): text}
	}
	return contract, nil
}
