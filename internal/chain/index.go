package chain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// pageSize is the most rows that Etherscan's free plan gives. It cuts a larger page without a word.
const pageSize = 1000

// index is an explorer that lists an address's transactions, on one chain.
type index struct {
	*service
	network Network
	request func(Network, url.Values) request
}

func (c *Client) indexes(network Network) (indexes []index) {
	for _, e := range c.explorersFor(network) {
		switch e.service {
		case c.etherscan:
			indexes = append(indexes, index{e.service, network, ofEtherscan})
		case c.blockscout:
			indexes = append(indexes, index{e.service, network, ofBlockscout})
		}
	}
	return indexes
}

func rowsOf[Row any](ctx context.Context, i index, query url.Values) (rows []Row, err error) {
	err = i.call(ctx, i.request(i.network, query), func(status int, body []byte) error {
		var reply struct {
			Status  json.Number
			Message string
			Result  json.RawMessage
		}
		rows = nil
		switch {
		case json.Unmarshal(body, &reply) != nil || reply.Status == "":
			return unreadable(status)
		case reply.Status == "1" && json.Unmarshal(reply.Result, &rows) != nil:
			return unreadable(status)
		case reply.Status == "1" || reply.Message == "No transactions found" || reply.Message == "No data found":
			return nil
		}
		return classify(cmp.Or(textOf(reply.Result), reply.Message))
	})
	return rows, err
}

// listing is what an index has on an address.
type listing struct {
	count      int64
	capped     bool
	deployment *transaction // nil if a factory made it
}

// list counts up to limit transactions, through the block head. Pages can reach only 10,000 rows deep,
// so each starts anew at the last block seen.
func (i index) list(ctx context.Context, address Address, head uint64, limit int64) (found listing, err error) {
	var start int64
	seen := map[string]bool{} // in the block start
	for page := 1; ; page++ {
		rows, err := rowsOf[transaction](ctx, i, url.Values{
			"module": {"account"}, "action": {"txlist"}, "address": {address.String()}, "sort": {"asc"},
			"startblock": {strconv.FormatInt(start, 10)}, "endblock": {strconv.FormatUint(head, 10)},
			"page": {strconv.Itoa(page)}, "offset": {strconv.Itoa(pageSize)},
		})
		if err != nil {
			return found, err
		}
		counted := found.count
		fresh := slices.DeleteFunc(slices.Clone(rows), func(row transaction) bool {
			block := row.BlockNumber.int64()
			return seen[row.Hash] || block != nil && *block < start
		})
		for _, row := range fresh {
			if block := row.BlockNumber.int64(); block != nil && *block > start {
				start, page = *block, 0
				clear(seen)
			}
			seen[row.Hash] = true
			found.count++
			if row.To == "" && strings.EqualFold(row.ContractAddress, address.String()) {
				found.deployment = &row
			}
		}
		switch {
		case found.count > limit:
			found.count, found.capped = limit, true
			return found, nil
		case len(rows) < pageSize:
			return found, nil
		case found.count == counted && page > 1:
			return found, i.describe(errors.New("sends the same page of transactions again and again"))
		}
	}
}

// creation is a row of getcontractcreation. Older servers give only the hash.
type creation struct {
	ContractAddress, TxHash, ContractFactory, CreationBytecode string
	BlockNumber, Timestamp                                     quantity
}

// creation returns the zero value if there is no record.
func (i index) creation(ctx context.Context, address Address) (creation, error) {
	rows, err := rowsOf[creation](ctx, i, url.Values{"module": {"contract"}, "action": {"getcontractcreation"}, "contractaddresses": {address.String()}})
	for _, row := range rows {
		if strings.EqualFold(row.ContractAddress, address.String()) {
			return row, nil
		}
	}
	return creation{}, err
}
