package project

import (
	"fmt"
	"path"
	"strings"
)

// Remapping replaces the start of an import's path, in files whose own path starts with Context.
type Remapping struct{ Context, Prefix, Target string }

// ParseRemapping reads solc's form, [context:]prefix=target.
func ParseRemapping(text string) (Remapping, error) {
	left, target, hasTarget := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "=")
	context, prefix, hasContext := strings.Cut(left, ":")
	if !hasContext {
		context, prefix = "", left
	}
	remapping := Remapping{strings.TrimSpace(context), strings.TrimSpace(prefix), strings.TrimSpace(target)}
	if !hasTarget || remapping.Prefix == "" {
		return Remapping{}, fmt.Errorf("remapping %q is not of the form [context:]prefix=target", text)
	}
	return remapping, nil
}

// parseRemappings skips blanks, comments and malformed lines. An import that needed one is then
// not found, which the analysis reports.
func parseRemappings(lines []string) []Remapping {
	var remappings []Remapping
	for _, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			continue
		}
		if remapping, err := ParseRemapping(line); err == nil {
			remappings = append(remappings, remapping)
		}
	}
	return remappings
}

// remap follows solc: the longest context wins, then the longest prefix, then the last given.
func remap(remappings []Remapping, importer, imported string) (string, bool) {
	var best *Remapping
	for index := range remappings {
		next := &remappings[index]
		if !strings.HasPrefix(importer, next.Context) || !strings.HasPrefix(imported, next.Prefix) {
			continue
		}
		if best == nil || len(next.Context) > len(best.Context) ||
			len(next.Context) == len(best.Context) && len(next.Prefix) >= len(best.Prefix) {
			best = next
		}
	}
	if best == nil {
		return "", false
	}
	rest := imported[len(best.Prefix):]
	if strings.HasSuffix(best.Prefix, "/") && best.Target != "" && !strings.HasSuffix(best.Target, "/") {
		return best.Target + "/" + rest, true // Foundry forgives the missing slash
	}
	return best.Target + rest, true
}

func isRelative(imported string) bool {
	return strings.HasPrefix(imported, "./") || strings.HasPrefix(imported, "../")
}

// IsSource reports whether a file's name ends in .sol, in any letter case.
func IsSource(name string) bool { return strings.EqualFold(path.Ext(name), ".sol") }
