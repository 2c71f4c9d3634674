package chain_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/chain"
	fake "github.com/assay-scan/assay/internal/chain/chaintest"
)

func history(t *testing.T, options chain.Options, query chain.HistoryQuery) chain.History {
	t.Helper()
	client, target := connect(t, options)
	state, err := client.State(t.Context(), target.Network)
	if err != nil {
		t.Fatal(err)
	}
	found, err := client.History(t.Context(), state, target.Address, query)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestTransactionsAreCountedOncePastTheWindow(t *testing.T) {
	server := fake.New(t)
	server.Deploy(at("1"), "T", "contract T {}", "00", 2)
	rows := []fake.Row{{"hash": "0xa", "blockNumber": "1", "to": at("1")}, server.Transactions[at("1")][0]} // it was paid before it was made
	for block, count := range []int{3: 2500, 4: 998, 5: 1, 6: 7000, 7: 5} {
		for index := range count {
			rows = append(rows, fake.Row{"hash": fmt.Sprint("0x", block, "f", index), "blockNumber": fmt.Sprint(block), "to": at("1")})
		}
	}
	server.Transactions[at("1")] = rows
	found := history(t, server.Options(), chain.HistoryQuery{Head: 6, Limit: 10_501})
	if d := found.Deployment; *found.Transactions != 10_501 || found.Capped || *d.Block != 2 || *d.Confirmations != 4 || *d.BlockTransactions != 1 || *d.Status != 1 {
		t.Errorf("got %d, capped %v, %+v", *found.Transactions, found.Capped, d)
	}
	if found = history(t, server.Options(), chain.HistoryQuery{Head: 7, Limit: 1500}); *found.Transactions != 1500 || !found.Capped {
		t.Errorf("with a limit: %d, capped %v", *found.Transactions, found.Capped)
	}
}

func TestTheHistoryOfAFactorysContract(t *testing.T) {
	server := fake.New(t)
	server.Creations[at("1")] = fake.Row{"contractAddress": at("1"), "txHash": "0xbeef", "creationBytecode": "0x6001"}
	server.Objects["0xbeef"] = `{"to":"` + at("F") + `","input":"0x1234567800","blockNumber":"0x10","transactionIndex":"0x1",
		"value":"0x10000000000000000","contractAddress":null,"root":"0x00"}`
	server.Objects["0x10"] = `{"timestamp":"0x64","transactions":["0xa","0xbeef"]}`
	throughEtherscan, throughBlockscout, sourcifyAlone := server.Options(), server.Options(), server.Options()
	throughEtherscan.RPC = nil
	throughBlockscout.EtherscanKey, throughBlockscout.EtherscanURL = "", ""
	sourcifyAlone.EtherscanKey, sourcifyAlone.EtherscanURL, sourcifyAlone.BlockscoutKey, sourcifyAlone.BlockscoutURL = "", "", "", ""
	for index, options := range []chain.Options{throughEtherscan, throughBlockscout, sourcifyAlone} {
		listed, query := index < 2, chain.HistoryQuery{Head: 20, Limit: 10}
		if !listed {
			query.Hash = "0xbeef"
		}
		found := history(t, options, query)
		d := found.Deployment
		if got := fmt.Sprint(d.To, " ", d.MethodID, *d.Block, *d.Time, *d.Index, *d.BlockTransactions, d.Value, d.Status); got != at("f")+" 0x12345678 16 100 1 2 18446744073709551616 <nil>" {
			t.Errorf("%d: got %s", index, got)
		}
		if (fmt.Sprintf("%x", found.CreationCode) == "6001") != listed || (found.Transactions != nil) != listed || !listed && len(found.CreationCode) > 0 {
			t.Errorf("%d: the code is %x, the count %v", index, found.CreationCode, found.Transactions)
		}
	}
	server.Creations[at("1")]["txHash"] = "GENESIS_11"
	if found := history(t, throughEtherscan, chain.HistoryQuery{Limit: 10}); found.Deployment != nil {
		t.Errorf("a contract of the genesis block has the deployment %+v", found.Deployment)
	}
}

func TestAPatientClientTellsOneBadRequestFromAnOutage(t *testing.T) {
	server := fake.New(t)
	options := server.Options()
	var turns []string
	options.Patience, options.Pace = 2, func(_ context.Context, service string, interval time.Duration) error {
		turns = append(turns, fmt.Sprint(service, " ", interval))
		return nil
	}
	client, target := connect(t, options)
	server.Inject(fake.Etherscan, slices.Repeat([]http.HandlerFunc{fake.Reply(http.StatusBadGateway, "")}, 10)...)
	for try := range 2 {
		if _, err := client.Verification(t.Context(), target); !errors.Is(err, chain.ErrDown) || (client.Outage() != nil) != (try == 1) {
			t.Errorf("try %d: %v, and the outage is %v", try, err, client.Outage())
		}
	}
	if len(turns) != 14 || turns[0] != "Etherscan 1ms" {
		t.Errorf("the turns asked for were %v", turns)
	}
	if services := client.Services(); strings.Contains(services, "127.0.0.1") || client.CheckServices(services) != nil || client.CheckServices("Sourcify") == nil {
		t.Errorf("the services are %q", services)
	}
}
