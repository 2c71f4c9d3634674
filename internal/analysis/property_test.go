package analysis_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/lexical"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// fixtures returns the rules' fixtures, each joined to what it imports, by path.
func fixtures(tb testing.TB) map[string]string {
	tb.Helper()
	paths, _ := filepath.Glob("../rules/*/testdata/*.sol")
	if len(paths) == 0 {
		tb.Fatal("there are no fixtures")
	}
	texts := map[string]string{}
	for _, path := range paths {
		text := readText(tb, path)
		for _, directive := range slices.Backward(parse(path, text).Tree.Imports) {
			text = text[:directive.Start] + readText(tb, filepath.Join(filepath.Dir(path), directive.Path)) + text[directive.End:]
		}
		texts[path] = text
	}
	return texts
}

func readText(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// rewrites change how a file is written, and not what it does.
var rewrites = map[string]func(*syntax.File, *rand.Rand) string{"renamed": renamed, "reordered": reordered, "reformatted": reformatted}

// renamed gives a random name to all that no other contract can see.
func renamed(tree *syntax.File, random *rand.Rand) string {
	private := privateNames(tree)
	names := map[string]string{}
	var text strings.Builder
	for piece := range lexical.Pieces(tree.Source.Text) {
		if piece.Kind == lexical.Word && private[piece.Text] {
			if names[piece.Text] == "" {
				names[piece.Text] = fmt.Sprintf("n%xq", random.Uint64())
			}
			piece.Text = names[piece.Text]
		}
		text.WriteString(piece.Text)
	}
	return text.String()
}

// privateNames leaves out a name that has any other use in the file, as a member, in assembly, or in public.
func privateNames(tree *syntax.File) map[string]bool {
	private, kept := map[string]bool{}, map[string]bool{}
	for word := range strings.FieldsSeq("_ now msg tx block this abi from error assert require revert ecrecover selfdestruct blockhash") {
		kept[word] = true // the language's own, which code may declare too
	}
	declare := func(name syntax.Name, isPrivate bool) {
		private[name.Text], kept[name.Text] = true, kept[name.Text] || !isPrivate
	}
	keep := func(e *syntax.Expr) {
		if e.Kind == syntax.MemberExpr || e.Kind == syntax.NamedExpr || e.Kind == syntax.YulCall || e.Kind == syntax.YulIdent {
			for part := range strings.SplitSeq(e.Text, ".") {
				kept[part], kept[strings.TrimSuffix(strings.TrimSuffix(part, "_slot"), "_offset")] = true, true
			}
		}
	}
	locals := func(variables []*syntax.Variable) {
		for _, variable := range variables {
			if variable != nil {
				declare(variable.Name, true)
			}
		}
	}
	for _, contract := range append(slices.Clone(tree.Contracts), &syntax.Contract{Members: tree.Members}) {
		kept[contract.Name.Text] = true
		for _, base := range contract.Bases {
			for _, arg := range base.Args {
				arg.Walk(keep)
			}
		}
		for _, declared := range contract.Types {
			kept[declared.Name.Text] = true
		}
		for _, variable := range contract.Variables {
			declare(variable.Name, variable.Visibility != syntax.Public)
			variable.Value.Walk(keep)
		}
		for _, function := range contract.Functions {
			hidden := function.Visibility == syntax.Internal || function.Visibility == syntax.Private
			declare(function.Name, function.Kind == syntax.Modifier || function.Kind == syntax.PlainFunction && hidden)
			locals(slices.Concat(function.Params, function.Results))
			for _, modifier := range function.Modifiers {
				for _, arg := range modifier.Args {
					arg.Walk(keep)
				}
			}
			function.Body.Walk(func(stmt *syntax.Stmt) {
				locals(stmt.Vars)
				stmt.X.Walk(keep)
			})
		}
	}
	maps.DeleteFunc(private, func(name string, _ bool) bool { return kept[name] })
	return private
}

// reordered shuffles the functions of each contract. Variables stay, as their order is their layout.
func reordered(tree *syntax.File, random *rand.Rand) string {
	var text strings.Builder
	var done int32
	for _, contract := range tree.Contracts {
		for index, other := range random.Perm(len(contract.Functions)) {
			place := contract.Functions[index]
			text.WriteString(tree.Source.Text[done:place.Start] + tree.Source.Slice(contract.Functions[other].Span))
			done = place.End
		}
	}
	return text.String() + tree.Source.Text[done:]
}

// reformatted drops the comments, and changes the space between tokens.
func reformatted(tree *syntax.File, random *rand.Rand) string {
	gaps := []string{" ", "\t", "\r\n", "\n\n", " /* é */ ", " // owner\n"}
	var text strings.Builder
	inPragma := false
	for piece := range lexical.Pieces(tree.Source.Text) {
		inPragma = piece.Text == "pragma" || inPragma && piece.Text != ";"
		switch gap := gaps[random.IntN(len(gaps))]; {
		case inPragma:
		case piece.Kind == lexical.Comment && !strings.ContainsAny(piece.Text, "\u202a\u202b\u202d\u202e\u2066\u2067\u2068"), strings.TrimSpace(piece.Text) == "":
			piece.Text = gap
		case piece.Kind == lexical.Other && strings.ContainsAny(piece.Text, "(){},;"):
			piece.Text = gap + piece.Text + gap
		}
		text.WriteString(piece.Text)
	}
	return text.String()
}

// verdicts lists the categories that hold, each with its gravest severity.
func verdicts(file *project.File) map[string]finding.Level {
	result := analysis.Run([]*project.File{file}, analysis.Rules(), 1)[0]
	held := map[string]finding.Level{"status " + string(result.Status): finding.Info}
	for _, found := range result.Findings {
		held[found.Category] = max(held[found.Category], found.Severity)
	}
	return held
}

// checkRewrites returns how many of the rewrites changed the text.
func checkRewrites(t *testing.T, name, text string, seed uint64) (changed int) {
	t.Helper()
	file := parse(name, text)
	if len(file.Tree.Errors) > 0 {
		return 0
	}
	want := verdicts(file)
	for how, rewrite := range rewrites {
		rewritten := rewrite(file.Tree, rand.New(rand.NewPCG(seed, uint64(len(text)))))
		if rewritten == text {
			continue
		}
		changed++
		if got := verdicts(parse(name, rewritten)); !maps.Equal(got, want) {
			t.Errorf("%s, %s with seed %d:\n got %v\nwant %v", name, how, seed, got, want)
		}
	}
	return changed
}

func TestHowCodeIsWrittenChangesNoVerdict(t *testing.T) {
	texts := fixtures(t)
	for _, rule := range analysis.Rules() {
		texts[rule.ID+", bad"], texts[rule.ID+", good"] = rule.Bad, rule.Good
	}
	const seeds = 2
	changed := 0
	for name, text := range texts {
		for seed := range uint64(seeds) {
			changed += checkRewrites(t, name, text, seed)
		}
	}
	if changed < 2*seeds*len(texts) {
		t.Errorf("only %d rewrites of %d texts changed anything", changed, len(texts))
	}
}
