package passage

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// renamer maps names to new ones. It may be nil.
type renamer map[string]string

func words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// isLanguageMember reports whether a name after a dot may be the language's, though the file declares it too.
func isLanguageMember(name string) bool {
	switch name {
	case "sender", "value", "data", "origin", "balance", "length", "number", "timestamp", "call", "send", "transfer", "gas", "code", "max", "min":
		return true
	}
	return false
}

func (r renamer) apply(previous, token string) string {
	if name, renamed := r[token]; renamed && (previous != "." || !isLanguageMember(token)) {
		return name
	}
	return token
}

// eachLocal visits the names of a function's parameters, results and locals.
func eachLocal(function *syntax.Function, visit func(name string)) {
	eachName(function.Params, visit)
	eachName(function.Results, visit)
	if function.Body != nil {
		function.Body.Walk(func(s *syntax.Stmt) { eachName(s.Vars, visit) })
	}
}

func eachName(variables []*syntax.Variable, visit func(name string)) {
	for _, variable := range variables {
		if variable != nil && variable.Name.Text != "" {
			visit(variable.Name.Text)
		}
	}
}

func eachMembers(tree *syntax.File, visit func(*syntax.Members)) {
	visit(&tree.Members)
	for _, contract := range tree.Contracts {
		visit(&contract.Members)
	}
}

// disguise renames all that the files declare, but for what other contracts must call by its name.
func disguise(trees []*syntax.File, seed uint64) renamer {
	if seed == 0 {
		return nil
	}
	const erc20, yul = "transfer transferFrom approve allowance balanceOf totalSupply Transfer Approval", " add sub mul div mod"
	kept, random, names := words(erc20+yul), rand.New(rand.NewPCG(seed, 0)), renamer{}
	rename := func(name string) {
		if name != "" && names[name] == "" {
			names[name] = madeUpName(random)
		}
	}
	for _, tree := range trees {
		for _, contract := range tree.Contracts {
			rename(contract.Name.Text)
		}
		eachMembers(tree, func(members *syntax.Members) {
			eachName(members.Variables, rename)
			for _, declared := range members.Types {
				rename(declared.Name.Text)
				eachName(declared.Fields, rename)
			}
			for _, function := range members.Functions {
				kept[function.Name.Text] = kept[function.Name.Text] || function.Body == nil && function.Visibility == syntax.External
				rename(function.Name.Text)
				eachLocal(function, rename)
			}
		})
	}
	for name, keep := range kept {
		if keep {
			delete(names, name)
		}
	}
	return names
}

// madeUpName looks like what obfuscators write: a letter and a number, or a few letters and digits.
func madeUpName(random *rand.Rand) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	name := []byte{letters[random.IntN(len(letters))]}
	switch random.IntN(4) {
	case 0:
		return string(name) + strconv.FormatUint(uint64(random.Uint32()), 16)
	case 1:
		for range 2 + random.IntN(5) {
			name = append(name, letters[random.IntN(len(letters))])
		}
		return string(name)
	}
	return string(name) + strconv.Itoa(random.IntN(1000))
}

// numbered is BELT's preprocessing: no comments, pragmas or reserved words, and variables and
// functions named v1, v2… and f1, f2… in the order of their first use.
func numbered(tree *syntax.File) string {
	reserved := words(`after alias apply auto case copyof default define final implements in inline let macro match mutable
		null of partial promise reference relocatable sealed sizeof static supports switch typedef typeof`)
	series := map[string]string{}
	variable := func(name string) { series[name] = "v" }
	eachMembers(tree, func(members *syntax.Members) {
		eachName(members.Variables, variable)
		for _, function := range members.Functions {
			eachLocal(function, variable)
			if function.Kind == syntax.PlainFunction {
				series[function.Name.Text] = "f"
			}
		}
	})
	names, counts, code := renamer{}, map[string]int{}, tree.Source.Text
	var text []string
	previous, inPragma := "", false
	for span := range syntax.Tokens(code) {
		token := code[span.Start:span.End]
		if inPragma || token == "pragma" {
			inPragma = token != ";"
			continue
		}
		if letter := series[token]; letter != "" && names[token] == "" {
			counts[letter]++
			names[token] = letter + strconv.Itoa(counts[letter])
		}
		if !reserved[token] || series[token] != "" {
			text = append(text, names.apply(previous, token))
		}
		previous = token
	}
	return strings.ToValidUTF8(strings.Join(text, " "), "\uFFFD")
}
