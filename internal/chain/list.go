package chain

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Listed is one entry of a file of addresses.
type Listed struct {
	Line   int
	Target Target
	Err    error
}

// ParseList reads a file of addresses or links: a bare list, or a table with any usual separator,
// a title and a header. It returns nil if the text is no such list.
func ParseList(text string) []Listed {
	if strings.ContainsAny(text, "{}") { // code, which may well mention addresses
		return nil
	}
	var entries []Listed
	var header []string
	sound := false
	inUse := separators
	for number, line := range joinQuoted(strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")) {
		line = uncomment(line)
		cells := splitRow(line, separators)
		// Under a header, the other separators may stand in a name.
		if narrow := splitRow(line, inUse); slices.ContainsFunc(narrow, holdsTarget) && len(narrow) == len(header) {
			cells = narrow
		}
		switch {
		case strings.Join(cells, "") == "":
		case slices.ContainsFunc(cells, holdsTarget):
			for _, entry := range parseRow(cells, header) {
				entry.Line, sound = number+1, sound || entry.Err == nil
				entries = append(entries, entry)
			}
			sound = sound || slices.ContainsFunc(cells, func(cell string) bool { return len(cell) == len(Address{}.String()) })
		case entries == nil:
			if header, inUse = cells, separators; len(header) > 1 && strings.ContainsAny(line, separators) {
				inUse = string(line[strings.IndexAny(line, separators)])
			}
		default:
			entries = append(entries, Listed{Line: number + 1, Err: errors.New("this line has no address")})
		}
	}
	if !sound {
		return nil
	}
	return entries
}

// joinQuoted moves the rest of a cell with line breaks up to its first line, and leaves the others empty.
// A quote that does not open a cell, or is not closed soon, joins nothing.
func joinQuoted(lines []string) []string {
	const mostLines = 50
	isOdd := func(line string) bool { return strings.Count(line, `"`)%2 == 1 }
	for first, line := range lines {
		opening := strings.LastIndexByte(strings.ReplaceAll(line, `""`, "  "), '"')
		if !isOdd(line) || opening > 0 && !strings.Contains(separators, line[opening-1:opening]) {
			continue
		}
		rest := lines[first+1 : min(first+mostLines, len(lines))]
		if last := slices.IndexFunc(rest, isOdd); last >= 0 && closesCell(rest[last]) {
			lines[first] = strings.Join(lines[first:first+last+2], " ")
			clear(rest[:last+1])
		}
	}
	return lines
}

func closesCell(line string) bool {
	_, after, _ := strings.Cut(strings.ReplaceAll(line, `""`, ""), `"`)
	return after == "" || strings.Contains(separators, after[:1])
}

// uncomment strips a comment that stands alone or after a bare address. In a table, # is part of a name.
func uncomment(line string) string {
	before, _, _ := strings.Cut(" "+line, " #")
	if bare := strings.TrimSpace(before); bare == "" || !strings.ContainsAny(bare, separators) && slices.ContainsFunc(strings.Fields(bare), holdsTarget) {
		return before
	}
	return line
}

const separators = ",;\t|"

// holdsTarget passes over the other links and hashes that a table may have, such as a token's site.
func holdsTarget(cell string) bool {
	if link := parseLink(cell); link != nil {
		return strings.Contains(link.Path, "/0x")
	}
	const hashLength = 66
	return LooksLikeTarget(cell) && len(cell) > 20 && len(cell) != hashLength
}

// splitRow keeps the empty cells of a table, so that its columns stay under their headings.
func splitRow(line, separators string) []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
	if !strings.ContainsFunc(line, isSeparator) {
		isSeparator, line = unicode.IsSpace, strings.Join(strings.Fields(line), " ")
	}
	var cells []string
	start, quoted := 0, false
	for at, r := range line {
		if quoted = quoted != (r == '"'); !quoted && isSeparator(r) {
			cells, start = append(cells, line[start:at]), at+1
		}
	}
	cells = append(cells, line[start:])
	for index, cell := range cells {
		cells[index] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`\u200b", r) })
	}
	return cells
}

func parseRow(cells, header []string) []Listed {
	network, networkErr := rowNetwork(cells, header)
	var entries []Listed
	for _, cell := range cells {
		if !holdsTarget(cell) {
			continue
		}
		target, err := ParseTarget(cell)
		if err == nil && target.Network.ID == 0 {
			target.Network, err = network, networkErr
		}
		entries = append(entries, Listed{Target: target, Err: err})
	}
	return entries
}

// rowNetwork takes the chain from the column so headed. With no header, it is whatever stands alone
// beside the address; were that passed over, the same address on another chain would be judged instead.
func rowNetwork(cells, header []string) (Network, error) {
	if len(header) > 1 && len(header) >= len(cells) {
		column := slices.IndexFunc(header, IsChainHeading)
		if column >= 0 && column < len(cells) && cells[column] != "" {
			return ParseNetwork(cells[column])
		}
		if column >= 0 || slices.ContainsFunc(header, func(cell string) bool { return strings.Contains(strings.ToLower(cell), "address") }) {
			return Network{}, nil
		}
	}
	others := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" || holdsTarget(cell) })
	for _, cell := range others {
		network, err := ParseNetwork(cell)
		_, named := networkNamed(strings.ToLower(cell))
		switch {
		case err == nil && named && len(others) == 1:
			return network, nil
		case err == nil:
			return Network{}, fmt.Errorf(`%q may or may not be the chain: add a header row with "address" and "chain"`, cell)
		}
	}
	return Network{}, nil
}

// IsChainHeading reports whether a heading is that of a column of chains.
func IsChainHeading(cell string) bool {
	folded := strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(cell))
	return slices.Contains([]string{"chain", "chainid", "chainname", "network", "networkid", "blockchain"}, folded)
}
