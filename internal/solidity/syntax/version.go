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

// Unbounded is the Newest version of a file that sets no limit.
const Unbounded = Version(999_000)

const unbounded = Unbounded + 1

// allowed returns the oldest version that a pragma such as ">=0.4.22<0.6.0 || ^0.7" allows, and the first past all that it does.
func allowed(constraint string) (oldest, bound Version) {
	oldest = unbounded
	constraint = strings.ReplaceAll(constraint, " .", ".") // formatters write "^ 0.4 .8", and solc accepts it
	for alternative := range strings.SplitSeq(constraint, "||") {
		low, high := Version(0), unbounded
		for rest := alternative; ; {
			start := strings.IndexAny(rest, "0123456789")
			if start < 0 {
				break
			}
			operator := strings.Trim(rest[:start], " \t\r\n\"'v=xX*")
			inclusive := strings.Contains(rest[:start], "=") || operator == "-"
			end := len(rest) - len(strings.TrimLeft(rest[start:], "0123456789."))
			first, past := versionRange(rest[start:end])
			switch rest = rest[end:]; {
			case operator == ">" && inclusive, operator == "" && strings.HasPrefix(strings.TrimLeft(rest, " xX*."), "-"):
				low = max(low, first)
			case operator == ">":
				low = max(low, past)
			case operator == "<" && !inclusive:
				high = min(high, first)
			case operator == "<", operator == "-":
				high = min(high, past)
			case operator == "":
				low, high = max(low, first), min(high, past)
			default: // ^ and ~
				low, high = max(low, first), min(high, max(past, V(int(first)/1000+1, 0)))
			}
		}
		oldest, bound = min(oldest, low), max(bound, high)
	}
	return min(oldest, Unbounded), bound
}

// versionRange returns the first version that a number such as 0.4 or 0.4.22 stands for, and the first past it.
func versionRange(number string) (first, past Version) {
	major, rest, _ := strings.Cut(number, ".")
	minorText, patchText, _ := strings.Cut(rest, ".")
	minor, minorErr := strconv.ParseUint(minorText, 10, 8)
	patch, patchErr := strconv.ParseUint(patchText, 10, 8)
	switch {
	case major != "0":
		return unbounded, unbounded
	case minorErr != nil:
		return 0, unbounded
	case patchErr != nil:
		return V(int(minor), 0), V(int(minor)+1, 0)
	}
	return V(int(minor), int(patch)), V(int(minor), int(patch)+1)
}

func (p *parser) only04() bool { return max(p.file.Version, p.file.Newest) < V(5, 0) }

// acceptNewWord reads a word that a later version gave a meaning, and that 0.4 code may use as a name.
func (p *parser) acceptNewWord(word string, since Version) bool {
	if p.only04() || !p.acceptWord(word) {
		return false
	}
	p.needs(since)
	return true
}

// needs notes syntax that no compiler before v accepts.
func (p *parser) needs(v Version) { p.file.Version = max(p.file.Version, v) }

// settleVersion takes a file with no pragma to be current, unless it has syntax that 0.8 refuses.
func (p *parser) settleVersion() {
	if !p.sawPragma && !p.sawOldSyntax {
		p.needs(V(8, 0))
	}
	p.needs(V(4, 0))
	if p.sawOldSyntax && p.file.Version < V(8, 0) {
		p.file.Newest = min(p.file.Newest, V(8, 0)-1)
	}
	p.file.Newest = max(p.file.Newest, p.file.Version)
}
