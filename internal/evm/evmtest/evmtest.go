// Package evmtest gives tests one small token, as each compiler builds it.
package evmtest

import (
	"embed"
	"encoding/hex"
	"strings"
	"testing"
)

//go:embed testdata
var files embed.FS

// Build is the sample as one compiler built it.
type Build struct {
	Name     string // such as solc-0.6-optimised
	Creation []byte
}

// IsVyper reports whether it was built from Sample.vy, which has fewer functions than Sample.sol.
func (b Build) IsVyper() bool { return strings.HasPrefix(b.Name, "vyper") }

// Source returns Sample.sol or Sample.vy.
func Source(t testing.TB, name string) string {
	t.Helper()
	text, err := files.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Code returns the creation code of the build with a name.
func Code(t testing.TB, name string) []byte {
	t.Helper()
	code, err := hex.DecodeString(strings.TrimSpace(Source(t, "compiled/"+name+".hex")))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// Builds returns every build.
func Builds(t testing.TB) (builds []Build) {
	t.Helper()
	entries, err := files.ReadDir("testdata/compiled")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".hex")
		builds = append(builds, Build{name, Code(t, name)})
	}
	return builds
}
