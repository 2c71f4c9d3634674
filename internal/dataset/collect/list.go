package collect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/table"
)

// addressHeadings are in order of preference.
var addressHeadings = []string{"contract address", "address", "addr", "contract addresses", "addresses", "token address", "contract", "id"}

var errNoList = errors.New(`found no addresses: give a folder, a list with one on each line, or a table with a column headed "address"`)

// parseList takes a table's addresses from its column of them, as others may hold creators or implementations.
// A list with no such heading is read as a scan reads it.
func parseList(text string) ([]chain.Listed, error) {
	reader, err := table.NewReader(strings.NewReader(text), func(header table.Header) bool {
		return header.Column(addressHeadings...) >= 0 && !slices.ContainsFunc(header, chain.LooksLikeTarget)
	})
	var entries []chain.Listed
	if err == nil {
		entries, err = parseTable(reader)
	}
	if err != nil && !errors.Is(err, table.ErrNoHeader) {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(entry chain.Listed) bool { return entry.Err == nil }) {
		return entries, nil
	}
	if reader != nil && reader.Header.Column(addressHeadings[:3]...) >= 0 && entries != nil { // and so no other column will do
		return nil, fmt.Errorf("none of its addresses can be read: line %d: %w", entries[0].Line, entries[0].Err)
	}
	if entries = chain.ParseList(text); entries == nil {
		return nil, errNoList
	}
	return entries, nil
}

func parseTable(reader *table.Reader) (entries []chain.Listed, err error) {
	addresses, chains := reader.Header.Column(addressHeadings...), slices.IndexFunc(reader.Header, chain.IsChainHeading)
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		// A spreadsheet's marks of text: 'cell and ="cell".
		cell := strings.Trim(row.Cell(addresses), `'="`)
		if strings.HasPrefix(row.Cells[0], "#") && !chain.LooksLikeTarget(cell) {
			continue
		}
		entry := chain.Listed{Line: row.Line}
		entry.Target, entry.Err = chain.ParseTarget(cell)
		switch {
		case cell == "":
			entry.Err = errors.New("this line has no address")
		case entry.Err != nil && strings.Contains(strings.ToUpper(cell), "E+"):
			entry.Err = errors.New("not an address: a spreadsheet has made a number of it, so import that column as text")
		case entry.Err == nil && entry.Target.Network.ID == 0 && row.Cell(chains) != "":
			entry.Target.Network, entry.Err = chain.ParseNetwork(row.Cell(chains))
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
