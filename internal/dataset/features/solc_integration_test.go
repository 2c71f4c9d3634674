//go:build integration

package features

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/solidity/project"
)

type compiledCode struct{ Object, SourceMap string }

// instructions counts the entries of the source map, which has one for each instruction and none for data.
func (c compiledCode) instructions() int { return strings.Count(c.SourceMap, ";") + 1 }

type compiledContract struct {
	ABI json.RawMessage
	EVM struct{ Bytecode, DeployedBytecode compiledCode }
}

// compileTokens compiles a release of OpenZeppelin's tokens.
func compileTokens(t *testing.T, solc, library string, optimise bool) (sources map[string]string, contracts map[string]map[string]compiledContract) {
	t.Helper()
	type object = map[string]any
	modules := filepath.Join(folder(t, "ASSAY_SOLC_TOOLS"), "node_modules")
	root, sources, inputs := filepath.Join(modules, library), map[string]string{}, object{}
	names, _ := fs.Glob(os.DirFS(root), "token/ERC[27]*/*.sol")
	disk := project.NewDisk(nil)
	linker := project.Linker{Disk: disk}
	var roots []*project.Source
	for _, name := range names {
		text, err := project.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, linker.Source(filepath.Join(root, name), disk.Key(filepath.Join(root, name)), text, false))
	}
	for _, program := range linker.Programs(roots, 1) {
		files, _ := program.Parse(1)
		for _, file := range files {
			name := disk.Key(file.Tree.Source.Path)
			sources[name], inputs[name] = file.Tree.Source.Text, object{"content": file.Tree.Source.Text}
		}
	}
	input, err := json.Marshal(object{"language": "Solidity", "sources": inputs, "settings": object{"optimizer": object{"enabled": optimise},
		"outputSelection": object{"*": object{"*": []string{"abi", "evm.bytecode.object", "evm.bytecode.sourceMap", "evm.deployedBytecode.object", "evm.deployedBytecode.sourceMap"}}}}})
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "--no-warnings", "-e",
		`const solc = require(process.argv[1]); console.log((solc.compileStandardWrapper || solc.compile)(require("fs").readFileSync(0, "utf8")))`, filepath.Join(modules, solc))
	node.Stdin = bytes.NewReader(input)
	printed, err := node.Output()
	var output struct {
		Contracts map[string]map[string]compiledContract
	}
	if err == nil {
		err = json.Unmarshal(printed, &output)
	}
	if err != nil || len(output.Contracts) == 0 {
		t.Fatalf("%v: %.500s", err, printed)
	}
	return sources, output.Contracts
}

func TestABIAndInstructionsAgreeWithSolc(t *testing.T) {
	for solc, library := range map[string]string{"solc-0.4": "openzeppelin-1/contracts", "solc-0.6": "openzeppelin-3", "solc-0.8": "openzeppelin-5"} {
		t.Run(solc, func(t *testing.T) {
			sources, files := compileTokens(t, solc, library, solc == "solc-0.6")
			abis, codes := 0, 0
			for file, contracts := range files {
				for name, compiled := range contracts {
					abis++
					want := extract(t, &record.Contract{ABI: compiled.ABI}, Pre, groupABI)
					t.Run(name, func(t *testing.T) {
						expect(t, extract(t, &record.Contract{Sources: sources, File: file, Name: name}, Pre, groupABI), want)
						codes += oneIf(compareInstructions(t, compiled))
					})
				}
			}
			if t.Logf("%d ABIs and %d programs", abis, codes); codes == 0 {
				t.Error("no code was compared")
			}
		})
	}
}

// compareInstructions allows for the byte that ends each part, which has no entry. The zeros stand for arguments.
func compareInstructions(t *testing.T, compiled compiledContract) (hasCode bool) {
	decoded, err := evm.DecodeText(compiled.EVM.Bytecode.Object)
	if err != nil {
		return false
	}
	s := &subject{Contract: &record.Contract{CreationCode: slices.Concat(decoded[0].Code, make([]byte, 64))}}
	if s.runtimeCode() == nil {
		t.Fatal("the runtime code was not found")
	}
	runtime, constructor := compiled.EVM.DeployedBytecode.instructions()+1, compiled.EVM.Bytecode.instructions()+1
	if got := len(s.countRuntime().sequence); got != runtime {
		t.Errorf("the runtime code has %d instructions, want %d", got, runtime)
	}
	if got := len(s.countCreation().sequence); got != constructor+runtime {
		t.Errorf("the creation code has %d instructions, want %d", got, constructor+runtime)
	}
	return true
}
