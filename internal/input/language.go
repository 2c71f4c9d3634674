package input

import (
	"errors"
	"path"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// CheckSolidity says why a parsed text cannot be taken for Solidity. Solidity with errors passes, to be reported
// as partial. So does an empty file in a folder, but not one that was named, as when a pipe's source failed.
func CheckSolidity(tree *syntax.File, named bool) error {
	name, text := tree.Source.Path, tree.Source.Text
	switch {
	case tree.Overlong:
		return syntax.ErrOverlong
	case named && strings.TrimSpace(text) == "":
		return errors.New("nothing to scan: it is empty")
	case len(tree.Contracts) == 0 && strings.ContainsFunc(text, func(r rune) bool { return r < '\t' }):
		return errors.New("not Solidity: it has bytes that no text has, as a damaged download does")
	case strings.EqualFold(path.Ext(name), ".vy") || declaresVyper(text):
		return bundle.LanguageError{Language: "Vyper"}
	case len(tree.Contracts) == 0 && len(tree.Errors) > 0 && (strings.Contains(text, `"sources":`) || strings.Contains(text, `"SourceCode":`)):
		return errors.New("not Solidity: if this is JSON, remove what stands around it")
	case len(tree.Contracts) > 0 || strings.Contains(text, "pragma solidity"):
		return nil
	// Free functions and imports alone could be JavaScript, so they need the file's name to vouch for them.
	case project.IsSource(name) && (len(tree.Errors) == 0 || len(tree.Functions)+len(tree.Types)+len(tree.Imports) > 0):
		return nil
	}
	return errors.New("not Solidity: it has no contract, interface or library")
}

// declaresVyper looks only at the leading # comments, which no Solidity file can have.
func declaresVyper(text string) bool {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isComment {
			return false
		}
		if comment = strings.TrimSpace(comment); strings.HasPrefix(comment, "@version") || strings.HasPrefix(comment, "pragma version") {
			return true
		}
	}
	return false
}
