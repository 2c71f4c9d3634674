package syntax

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is a compiler release, ordered as a number.
type Version int

// V returns the version 0.minor.patch.
func V(minor, patch int) Version { return Version(minor*1000 + patch) }

func (v Version) String() string { return fmt.Sprintf("0.%d.%d", v/1000, v%1000) }

// oldestAllowed returns the lower bound of a version pragma, such as ">=0.4.22<0.6.0 || ^0.7".
func oldestAllowed(constraint string) Version {
	oldest := Version(-1)
	constraint = strings.ReplaceAll(constraint, " .", ".") // formatters write "^ 0.4 .8", and solc accepts it
	for alternative := range strings.SplitSeq(constraint, "||") {
		var bound Version
		upper, strict := false, false
		for rest := alternative; rest != ""; {
			number := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789."))]
			if number == "" {
				upper = upper || rest[0] == '<' || rest[0] == '-'
				strict = rest[0] == '>' || strict && rest[0] != '='
				rest = rest[1:]
				continue
			}
			if !upper {
				bound = max(bound, parseVersion(number, strict))
			}
			rest, upper, strict = rest[len(number):], false, false
		}
		if oldest < 0 || bound < oldest {
			oldest = bound
		}
	}
	return oldest
}

func parseVersion(number string, strict bool) Version {
	_, rest, _ := strings.Cut(number, ".")
	minorText, patchText, _ := strings.Cut(rest, ".")
	minor, _ := strconv.Atoi(minorText)
	patch, err := strconv.Atoi(patchText)
	switch {
	case strict && err != nil:
		return V(minor+1, 0)
	case strict:
		return V(minor, patch+1)
	}
	return V(minor, patch)
}

// needs notes syntax that no compiler before v accepts.
func (p *parser) needs(v Version) { p.file.Version = max(p.file.Version, v) }

// settleVersion takes a file with no pragma to be current, unless it has syntax that 0.8 refuses.
func (p *parser) settleVersion() {
	if !p.sawPragma && !p.sawOldSyntax {
		p.needs(V(8, 0))
	}
	p.needs(V(4, 0))
}
