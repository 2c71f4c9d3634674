package features

import (
	"fmt"
	"strings"

	"github.com/assay-scan/assay/internal/clone"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

func (s *subject) traits() record.Traits {
	traits := record.Traits{ID: s.ID, Name: s.Name, Compiler: s.release()}
	if files := s.files(); len(files) > 0 {
		trees := make([]*syntax.File, len(files))
		for index, file := range files {
			trees[index] = file.Tree
		}
		traits.Family = clone.Family(trees...)
	}
	if code := s.runtime(); code != nil {
		traits.Template = code.template()
	}
	if s.Deployment != nil && s.Deployment.Time != nil {
		traits.Time = *s.Deployment.Time
	}
	return traits
}

// release returns the compiler's version as it was recorded, else as the code names it, else the oldest that the pragmas allow.
func (s *subject) release() string {
	if version := strings.ToLower(strings.TrimSpace(s.Compiler.Version)); version != "" {
		version, _, _ = strings.Cut(version, "+")
		version, _, _ = strings.Cut(version, "-")
		if number, isVyper := strings.CutPrefix(version, "vyper"); isVyper {
			return "vyper:" + strings.TrimLeft(number, ": v")
		}
		return strings.TrimPrefix(version, "v")
	}
	for _, code := range [...][]byte{s.runtimeCode(), s.CreationCode} {
		if _, metadata := evm.SplitMetadata(code); metadata.Version != [3]uint8{} {
			number := fmt.Sprintf("%d.%d.%d", metadata.Version[0], metadata.Version[1], metadata.Version[2])
			if metadata.Language == "Vyper" {
				return "vyper:" + number
			}
			return number
		}
	}
	var oldest syntax.Version
	for _, file := range s.files() {
		oldest = max(oldest, file.Tree.Version)
	}
	if oldest == 0 || oldest >= syntax.Unbounded {
		return ""
	}
	return oldest.String()
}
