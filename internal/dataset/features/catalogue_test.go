package features

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the catalogue in docs/features.md")

// catalogue lists the features in Markdown. Frequencies differ only in their opcode, so each stage's are one paragraph.
func catalogue(all []Feature) string {
	var page strings.Builder
	for len(all) > 0 {
		first := all[0]
		size := slices.IndexFunc(all, func(f Feature) bool { return f.Group != first.Group })
		if size < 0 {
			size = len(all)
		}
		fmt.Fprintf(&page, "\n### %s: %s (%d)\n\n", first.Stage, first.Group, size)
		if first.Group == groupOpcodeFrequency {
			fmt.Fprintf(&page, "`%s` is a %v. %s There is one for each of:\n", first.Name, first.Type, first.Definition)
			for line := range slices.Chunk(all[:size], 15) {
				page.WriteString("\n")
				for index, f := range line {
					page.WriteString(strings.Repeat(" ", min(index, 1)) + strings.TrimSuffix(f.Name, "_Distribution"))
				}
			}
			page.WriteString("\n")
		} else {
			page.WriteString("| column | type | definition |\n| --- | --- | --- |\n")
			for _, f := range all[:size] {
				fmt.Fprintf(&page, "| `%s` | %v | %s |\n", f.Name, f.Type, f.Definition)
			}
		}
		all = all[size:]
	}
	return page.String()
}

func TestTheCataloguePageIsFresh(t *testing.T) {
	const path, notice = "../../../docs/features.md", "<!-- The rest is written by `go generate ./...` from the registry. Do not edit. -->\n"
	page, err := os.ReadFile(path)
	manual, listed, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), notice)
	if !found {
		t.Fatal("docs/features.md has no catalogue:", err)
	}
	if want := catalogue(selected(t).Features()); *update {
		if err := os.WriteFile(path, []byte(manual+notice+want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if listed != want {
		t.Error("docs/features.md is stale: run go generate ./internal/dataset/features")
	}
}
