package label

import (
	"errors"
	"os"
	"strings"

	"github.com/assay-scan/assay/internal/table"
)

var errNotSmartBugs = errors.New("not a table of SmartBugs' results: it lacks the columns basename and findings")

// addTable reads the CSV that SmartBugs makes of its results, which may hold other tools' too.
func (s *saved) addTable(file string) error {
	stream, err := os.Open(file)
	if err != nil {
		return err
	}
	defer stream.Close()
	reader, err := table.NewReader(stream, func(h table.Header) bool { return h.Column("basename", "filename") >= 0 && h.Column("findings") >= 0 })
	if errors.Is(err, table.ErrNoHeader) {
		return errNotSmartBugs
	} else if err != nil {
		return err
	}
	header := reader.Header
	name, tool := header.Column("basename", "filename"), header.Column("toolid")
	findings, errs, fails := header.Column("findings"), header.Column("errors"), header.Column("fails")
	for row, err := range reader.Rows() {
		if err != nil {
			return err
		}
		if tool >= 0 && !strings.HasPrefix(strings.ToLower(row.Cell(tool)), strings.ToLower(string(s.tool))) {
			continue
		}
		key := reportKey(row.Cell(name))
		key = key[strings.LastIndexByte(key, '/')+1:]
		ballot := smartBugsBallot(s.tool, listed(row.Cell(findings)), listed(row.Cell(errs)), listed(row.Cell(fails)))
		if _, again := s.rows[key]; !again || ballot.Failure == "" { // a later run replaces an earlier one, unless it failed
			s.rows[key] = ballot
		}
	}
	return nil
}

// smartBugsBallot trusts findings in spite of errors, which tools also print for what they skip, but not in spite of a crash.
func smartBugsBallot(tool Tool, findings, errs, fails []string) Ballot {
	if len(findings) == 0 {
		fails = append(fails, errs...)
	}
	if len(fails) > 0 {
		return ballotOf(tool, report{}, errors.New("it failed: "+strings.Join(fails, ", ")))
	}
	for index, id := range findings {
		if _, number, numbered := strings.Cut(id, "_SWC_"); numbered { // as in Integer_Arithmetic_Bugs_SWC_101
			findings[index] = "SWC-" + number
		}
	}
	return ballotOf(tool, report{findings: findings}, nil)
}

// listed reads a cell such as {a,b} or a,b.
func listed(cell string) (items []string) {
	for item := range strings.SplitSeq(strings.Trim(cell, "{}"), ",") {
		if item = strings.Trim(item, ` "`); item != "" {
			items = append(items, item)
		}
	}
	return items
}
