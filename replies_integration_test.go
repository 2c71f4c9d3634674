//go:build integration

package assay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/chain/chaintest"
)

// TestRecordedReplies reads what real explorers sent: as a saved file, and replayed for an address.
func TestRecordedReplies(t *testing.T) {
	const folder, address = "../shared/explorers/replies", "0x1111111111111111111111111111111111111111"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the recordings are not here:", err)
	}
	for _, test := range []struct{ name, saved, replayed string }{
		{"etherscan-source-single-file", "ok []", "Etherscan"},
		{"etherscan-source-multi-file", "ok []", "Etherscan"},
		{"etherscan-source-standard-json", "ok []", "Etherscan"},
		{"etherscan-source-single-file-proxy", "this is a proxy", "Etherscan"},
		{"etherscan-source-standard-json-proxy", "this is a proxy", "Etherscan"},
		{"sourcify-v2-contract", "'ECDSA' is not declared", "Sourcify"}, // the recording has that file empty
		{"etherscan-source-unverified", "no verified source", "Etherscan has no verified source"},
		{"etherscan-source-vyper", "in Vyper", "Etherscan has its source in Vyper"},
		{"etherscan-source-vyper-standard-json", "in Vyper", "Etherscan has its source in Vyper"},
		{"etherscan-error-invalid-key", "Invalid API Key", "Etherscan refused the key"},
		{"etherscan-error-chain-not-free", "not supported for this chain", "Etherscan does not serve this chain"},
	} {
		path := filepath.Join(folder, test.name+".json")
		result := scan(t, Options{}, Path(path))[0]
		if got := fmt.Sprint(result.Status, " ", result.Diagnostics); !strings.Contains(got, test.saved) {
			t.Errorf("%s saved: got %s, want %s", test.name, got, test.saved)
		}

		reply, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		server := chaintest.New(t)
		service, _, _ := strings.Cut(test.name, "-")
		server.Accounts[address], server.Replies[service][address] = chaintest.Account{Code: "00"}, string(reply)
		result = scan(t, Options{Chain: server.Options()}, Address(address))[0]
		got := fmt.Sprint(result.Diagnostics)
		if result.Deployment != nil {
			got = result.Deployment.Code[0].VerifiedBy + result.Deployment.Code[0].NoSource
		}
		if !strings.Contains(got, test.replayed) {
			t.Errorf("%s replayed: got %s, want %s", test.name, got, test.replayed)
		}
	}
}
