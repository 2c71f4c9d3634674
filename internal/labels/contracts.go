package labels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/table"
)

var (
	fileHeadings    = []string{"file", "path", "file name", "file path"}
	addressHeadings = []string{"address", "contract address", "addr"}
	idHeadings      = []string{"contractID"}
	familyHeadings  = []string{"family"}
	splitHeadings   = []string{"split", "part"}
	otherHeadings   = []string{"id", "index", "chain", "chain id"}
	keyHeadings     = slices.Concat(fileHeadings, addressHeadings, idHeadings)
)

// contract is what the tables say of a row, apart from its labels.
type contract struct{ file, address, id, family, split string }

func (c contract) name() string { return cmp.Or(c.file, c.address, c.id) }

// describer returns a function that fills in whatever a contract lacks and a row has.
func describer(header table.Header) func(*contract, table.Row) {
	file, address, id := header.Column(fileHeadings...), header.Column(addressHeadings...), header.Column(idHeadings...)
	family, split := header.Column(familyHeadings...), header.Column(splitHeadings...)
	return func(c *contract, row table.Row) {
		*c = contract{
			cmp.Or(c.file, row.Cell(file)), cmp.Or(c.address, row.Cell(address)), cmp.Or(c.id, row.Cell(id)),
			cmp.Or(c.family, row.Cell(family)), cmp.Or(c.split, row.Cell(split)),
		}
	}
}

// identify describes the contract of each row. DIVE's layout keeps all but the contractID in other tables, which it joins.
func identify(header table.Header, rows []table.Row, files *index, own string) ([]contract, error) {
	contracts, describe := make([]contract, len(rows)), describer(header)
	byID := map[string][]*contract{}
	for number, row := range rows {
		c := &contracts[number]
		if describe(c, row); c.name() == "" {
			return nil, fmt.Errorf("line %d names no contract", row.Line)
		}
		if c.id != "" {
			byID[c.id] = append(byID[c.id], c)
		}
	}
	for _, path := range files.tables {
		if len(byID) > 0 && path != own {
			if err := join(path, byID); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return contracts, nil
}

func join(path string, byID map[string][]*contract) error {
	header, rows, err := readTable(path, func(h table.Header) bool {
		return h.Column(idHeadings...) >= 0 && h.Column(slices.Concat(fileHeadings, addressHeadings, familyHeadings, splitHeadings)...) >= 0
	})
	if errors.Is(err, table.ErrNoHeader) {
		return nil
	}
	id, describe := header.Column(idHeadings...), describer(header)
	for _, row := range rows {
		for _, c := range byID[row.Cell(id)] {
			describe(c, row)
		}
	}
	return err
}
