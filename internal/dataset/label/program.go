package label

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/lexical"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

const sourceFolder = "src"

// program is a contract's sources as other tools get them. Their author chose the names and the comments, so files
// are numbered, imports lead only to those files, and comments, which can switch checks off, are gone. Lines stay in place.
type program struct {
	files []programFile
	// oldest and newest bound the compilers that the sources allow.
	oldest, newest syntax.Version
	// err says why there are no sources.
	err error
}

type programFile struct {
	name, text string
	// deployed is the name of the deployed contract, if this file declares it.
	deployed string
}

func newProgram(s *subject) program {
	if s.sourceErr != nil {
		return program{err: s.sourceErr}
	}
	names := map[*project.File]string{}
	for index, file := range s.files {
		names[file] = fmt.Sprintf("s%d.sol", index+1)
	}
	p := program{newest: syntax.Unbounded}
	for _, file := range s.files {
		text, err := inertText(file, names)
		if err != nil {
			return program{err: err}
		}
		made := programFile{name: sourceFolder + "/" + names[file], text: text}
		if slices.ContainsFunc(file.Tree.Contracts, func(c *syntax.Contract) bool { return c.Name.Text == s.contract.Name }) &&
			(s.contract.File == file.Tree.Source.Path || s.contract.Sources[s.contract.File] == "") {
			made.deployed = s.contract.Name
		}
		p.files, p.oldest, p.newest = append(p.files, made), max(p.oldest, file.Tree.Version), min(p.newest, file.Tree.Newest)
	}
	return p
}

// inertText drops an import that was not found, as files that were joined into one often keep theirs.
func inertText(file *project.File, names map[*project.File]string) (string, error) {
	var text strings.Builder
	imports, next := file.Tree.Imports, 0
	for piece := range lexical.Pieces(file.Tree.Source.Text) {
		for next < len(imports) && piece.Offset >= int(imports[next].End) {
			next++
		}
		inImport := next < len(imports) && piece.Offset >= int(imports[next].Start)
		switch {
		case piece.Kind == lexical.Comment, inImport && file.Imports[next] == nil:
			text.WriteString(" " + strings.Repeat("\n", strings.Count(piece.Text, "\n")))
		case inImport && piece.Kind == lexical.String:
			text.WriteString(`"./` + names[file.Imports[next]] + `"`)
		case !inImport && piece.Text == "import":
			return "", errors.New("the source has an import that cannot be read")
		default:
			text.WriteString(piece.Text)
		}
	}
	return text.String(), nil
}

// targets returns FILE:CONTRACT for the deployed contract, or else every file.
func (p *program) targets() (targets []string) {
	for _, file := range p.files {
		if file.deployed != "" {
			return []string{file.name + ":" + file.deployed}
		}
		targets = append(targets, file.name)
	}
	return targets
}
