package chaintest

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Row is one of an explorer's list, in which all values are text.
type Row = map[string]string

func listed(rows []Row) http.HandlerFunc {
	reply, _ := json.Marshal(map[string]any{"status": "1", "message": "OK", "result": rows})
	return Reply(http.StatusOK, string(reply))
}

// txlist pages as Etherscan's free plan does.
func (s *Server) txlist(query url.Values) http.HandlerFunc {
	const largestPage, window = 1000, 10_000
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	rows := slices.DeleteFunc(slices.Clone(s.Transactions[strings.ToLower(query.Get("address"))]), func(row Row) bool {
		return number(row["blockNumber"]) < number(query.Get("startblock")) || number(row["blockNumber"]) > number(query.Get("endblock"))
	})
	page, size := number(query.Get("page")), min(number(query.Get("offset")), largestPage)
	if page*size > window {
		return Reply(http.StatusOK, `{"status":"0","message":"Result window is too large","result":null}`)
	}
	if rows = rows[min((page-1)*size, len(rows)):min(page*size, len(rows))]; len(rows) == 0 {
		return Reply(http.StatusOK, `{"status":"0","message":"No transactions found","result":[]}`)
	}
	return listed(rows)
}

func (s *Server) creation(address string) http.HandlerFunc {
	if row, known := s.Creations[strings.ToLower(address)]; known {
		return listed([]Row{row})
	}
	return Reply(http.StatusOK, `{"status":"0","message":"No data found","result":null}`)
}

// Publish gives Etherscan a verified contract: a row of getsourcecode.
func (s *Server) Publish(address string, row Row) {
	reply, _ := json.Marshal(map[string]any{"status": "1", "message": "OK", "result": []Row{row}})
	s.Replies[Etherscan][strings.ToLower(address)] = string(reply)
}

// Deploy makes a verified contract of one source, deployed by the only transaction of a block.
func (s *Server) Deploy(address, name, source, runtimeCode string, block int) {
	hash := "0x" + strings.Repeat("0", 24) + address[2:]
	s.Accounts[address] = Account{Code: runtimeCode}
	s.Publish(address, Row{
		"SourceCode": source, "ContractName": name, "ABI": "[]", "CompilerVersion": "v0.8.17+commit.8df45f5f",
		"OptimizationUsed": "1", "Runs": "200", "EVMVersion": "Default", "Library": "", "LicenseType": "MIT", "Proxy": "0",
	})
	s.Transactions[address] = []Row{{
		"hash": hash, "blockNumber": strconv.Itoa(block), "timeStamp": strconv.Itoa(1_600_000_000 + block*86_400), "transactionIndex": "0",
		"contractAddress": address, "to": "", "input": "0x60806040" + runtimeCode, "value": "0", "txreceipt_status": "1", "gasUsed": "90000",
	}}
	s.Objects["0x"+strconv.FormatInt(int64(block), 16)] = `{"transactions":["` + hash + `"]}`
}
