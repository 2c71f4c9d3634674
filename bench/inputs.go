//go:build unix

package main

import (
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay-scan/assay/bench/fatal"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// sources are texts by their paths.
type sources map[string]string

// write makes a folder of the scratch that holds just these files.
func (b *bench) write(name string, files sources) (dir string) {
	dir = filepath.Join(b.scratch, strings.ReplaceAll(name, " ", "-"))
	fatal.Check(os.RemoveAll(dir))
	for path, text := range files {
		fatal.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
		fatal.Check(os.WriteFile(filepath.Join(dir, path), []byte(text), 0o777))
	}
	return dir
}

// published is a project from npm, for solc 0.8.
type published struct {
	name, tools string
	// folders maps its folders, or files, in node_modules to their places in a workspace.
	folders map[string]string
}

var projects = []published{
	{"OpenZeppelin 5", "ASSAY_SOLC_TOOLS", map[string]string{"openzeppelin-5": "src"}},
	{"Aave 3", "ASSAY_PEERS", map[string]string{"@aave/core-v3/contracts": "src"}},
	{"Uniswap 4", "ASSAY_PEERS", map[string]string{
		"@uniswap/v4-core/src": "src", "@uniswap/v4-core/lib/solmate/src/auth/Owned.sol": "solmate/src/auth/Owned.sol",
	}},
}

func (p published) read() sources {
	modules, files := os.DirFS(installed(p.tools, "node_modules")), sources{}
	for folder, place := range p.folders {
		fatal.Check(fs.WalkDir(modules, folder, func(name string, _ fs.DirEntry, err error) error {
			if project.IsSource(name) && !strings.Contains(name, "/test/") {
				files[place+strings.TrimPrefix(name, folder)] = string(fatal.Must(fs.ReadFile(modules, name)))
			}
			return err
		}))
	}
	return files
}

// installed is a path among the tools that a variable points to.
func installed(variable string, path ...string) string {
	if os.Getenv(variable) == "" {
		log.Fatalf("%s is not set: run this through bench/run.sh", variable)
	}
	return filepath.Join(os.Getenv(variable), filepath.Join(path...))
}

// sample returns random files of the corpus.
func sample(count int) sources {
	paths := fatal.Must(filepath.Glob(filepath.Join(*corpus, "*.sol")))
	if len(paths) < count {
		log.Fatalf("give -corpus a folder with at least %d .sol files", count)
	}
	files := sources{}
	for _, index := range rand.New(rand.NewPCG(*seed, 0)).Perm(len(paths))[:count] {
		files[filepath.Base(paths[index])] = fatal.Must(project.ReadFile(paths[index]))
	}
	return files
}

func smallFile() sources {
	return sources{"MoonToken.sol": fatal.Must(project.ReadFile("examples/MoonToken.sol"))}
}
