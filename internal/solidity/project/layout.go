package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// layout is what a build tool's files say of the project around them. Its paths are absolute.
type layout struct {
	root         string
	sources      string
	dependencies []string
	tests        []string
	scripts      []string
	outputs      []string
	remappings   []Remapping
	err          error // a settings file could not be read, so the rest are defaults
}

// foundryProfile is the part of a profile in foundry.toml that places files.
type foundryProfile struct {
	Src, Test, Script, Out string
	Libs, Remappings       []string
}

// otherConfigs mark a project's root. They are programs or say nothing that is needed, so they are not read.
var otherConfigs = []string{
	"hardhat.config.js", "hardhat.config.ts", "hardhat.config.cjs", "hardhat.config.mjs", "hardhat.config.cts",
	"truffle-config.js", "truffle.js", "brownie-config.yaml", "ape-config.yaml",
}

// readLayout returns nil unless dir is the root of a project.
func readLayout(dir string, holds func(name string) bool) *layout {
	hasFoundry, hasRemappings := holds("foundry.toml"), holds("remappings.txt")
	if !hasFoundry && !hasRemappings && !slices.ContainsFunc(otherConfigs, holds) {
		return nil
	}
	project := &layout{root: dir}
	var profile foundryProfile
	if hasFoundry {
		profile, project.err = readFoundryProfile(filepath.Join(dir, "foundry.toml"))
	}
	if profile.Libs == nil && (hasFoundry || hasRemappings) {
		profile.Libs = []string{"lib"}
	}
	project.remappings = parseRemappings(profile.Remappings)
	if hasRemappings {
		text, err := ReadFile(filepath.Join(dir, "remappings.txt"))
		if err != nil {
			project.err = fmt.Errorf("remappings.txt: %w", err)
		}
		project.remappings = append(project.remappings, parseRemappings(strings.Split(text, "\n"))...)
	}
	project.sources = under(dir, cmp.Or(profile.Src, "src"))
	project.dependencies = project.paths(profile.Libs...)
	project.tests = project.paths(cmp.Or(profile.Test, "test"))
	project.scripts = project.paths(cmp.Or(profile.Script, "script"), "scripts")
	project.outputs = project.paths(cmp.Or(profile.Out, "out"), "artifacts", "build", "cache")
	return project
}

// paths leaves out any folder that holds the project's own sources, as with libs = ["."].
func (l *layout) paths(folders ...string) []string {
	var paths []string
	for _, folder := range folders {
		if path := under(l.root, folder); !within(l.sources, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readFoundryProfile lays the profile that FOUNDRY_PROFILE names over the default one, as forge does.
func readFoundryProfile(path string) (foundryProfile, error) {
	var config struct {
		Profile map[string]foundryProfile
		Default foundryProfile // the spelling before 2022
	}
	text, err := ReadFile(path)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &config)
	}
	if err != nil {
		return foundryProfile{}, fmt.Errorf("foundry.toml: %w", err)
	}
	merged := config.Default
	for _, name := range []string{"default", os.Getenv("FOUNDRY_PROFILE")} {
		over := config.Profile[name]
		merged.Src, merged.Test = cmp.Or(over.Src, merged.Src), cmp.Or(over.Test, merged.Test)
		merged.Script, merged.Out = cmp.Or(over.Script, merged.Script), cmp.Or(over.Out, merged.Out)
		if over.Libs != nil {
			merged.Libs = over.Libs
		}
		if over.Remappings != nil {
			merged.Remappings = over.Remappings
		}
	}
	return merged, nil
}

// vendors reports whether dir lies in one of the project's dependencies.
func (l *layout) vendors(dir string) bool {
	inside, _ := strings.CutPrefix(dir, l.root)
	return slices.Contains(strings.Split(inside, separator), "node_modules") ||
		slices.ContainsFunc(l.dependencies, func(folder string) bool { return within(dir, folder) })
}

const separator = string(filepath.Separator)

// under resolves a path, which may already be absolute, against dir.
func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
