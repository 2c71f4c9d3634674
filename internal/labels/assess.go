package labels

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/table"
)

// assessment says that a label, by its place among the names, holds or does not.
type assessment struct {
	label int
	truth float32
}

// assess returns the names of the labels, and what each row says of them.
func assess(header table.Header, rows []table.Row) ([]string, [][]assessment, error) {
	if len(rows) == 0 {
		return nil, nil, errors.New("no rows under the header")
	}
	if label, holds := header.Column("label", "category"), header.Column("holds"); label >= 0 && holds >= 0 {
		return assessLong(rows, label, holds, header.Column("lines"))
	}
	return assessWide(header, rows)
}

func assessLong(rows []table.Row, label, holds, lines int) (names []string, all [][]assessment, err error) {
	all = make([][]assessment, len(rows))
	for number, row := range rows {
		name := labelName(row.Cell(label))
		truth, known, ok := parseTruth(row.Cell(holds))
		switch {
		case name == "":
			return nil, nil, fmt.Errorf("line %d has no label", row.Line)
		case !ok:
			return nil, nil, notTruth(row, holds, "holds")
		case !slices.Contains(names, name):
			names = append(names, name)
		}
		if known && (truth == 1 || row.Cell(lines) == "") { // that some lines are sound says nothing of the file
			all[number] = []assessment{{slices.Index(names, name), truth}}
		}
	}
	return names, all, nil
}

func assessWide(header table.Header, rows []table.Row) (names []string, all [][]assessment, err error) {
	all = make([][]assessment, len(rows))
	for column, heading := range header {
		if !holdsLabel(heading, column, rows) {
			continue
		}
		name := labelName(heading)
		if slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("two columns hold the label %q", name)
		}
		for number, row := range rows {
			truth, known, ok := parseTruth(row.Cell(column))
			if !ok {
				return nil, nil, notTruth(row, column, heading)
			}
			if known {
				all[number] = append(all[number], assessment{len(names), truth})
			}
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, nil, errors.New(`no labels: give each a column of 0 and 1, or have the columns "label" and "holds"`)
	}
	return names, all, nil
}

// holdsLabel tells a label's column, even one with a slip in it, from notes and numbers.
func holdsLabel(heading string, column int, rows []table.Row) bool {
	if heading == "" || (table.Header{heading}).Column(slices.Concat(keyHeadings, familyHeadings, splitHeadings, otherHeadings)...) == 0 {
		return false
	}
	if _, ours := category(heading); ours {
		return true
	}
	truths, others := 0, 0
	for _, row := range rows {
		if _, known, ok := parseTruth(row.Cell(column)); known {
			truths++
		} else if !ok {
			others++
		}
	}
	return truths > others
}

func notTruth(row table.Row, column int, heading string) error {
	return fmt.Errorf("line %d: %q under %q: write 1, 0, or nothing for unknown", row.Line, row.Cell(column), heading)
}

func parseTruth(cell string) (truth float32, known, ok bool) {
	switch cell = strings.ToLower(cell); cell {
	case "1", "true", "yes", "y":
		return 1, true, true
	case "0", "false", "no", "n":
		return 0, true, true
	case "", "?", "-", "na", "n/a", "#n/a", "nan", "null", "unknown":
		return 0, false, true
	}
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 32) // as pandas writes a column with gaps
	ok = err == nil && (number == 0 || number == 1)
	return float32(number), ok, ok
}

// labelName writes a label in lower case, with underscores between its words.
func labelName(given string) string {
	alternatives := strings.Split(given, "|")
	for index, alternative := range alternatives {
		name, ours := category(alternative)
		if !ours {
			name = strings.Join(strings.Fields(strings.ToLower(alternative)), "_")
		}
		alternatives[index] = name
	}
	return strings.Join(alternatives, "|")
}

// daspCategories are the categories of vulnerability, each with the other names that DASP, DIVE and SmartBugs give it.
var daspCategories = [][]string{
	{"reentrancy"},
	{"access_control"},
	{"arithmetic", "arithmetic issues"},
	{"unchecked_calls", "unchecked return values", "unchecked low level calls"},
	{"dos", "denial of service"},
	{"bad_randomness"},
	{"front_running"},
	{"time_manipulation"},
}

func category(given string) (name string, ours bool) {
	for _, names := range daspCategories {
		if table.Header(names).Column(given) >= 0 {
			return names[0], true
		}
	}
	return "", false
}
