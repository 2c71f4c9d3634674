package record

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"testing"
)

func TestJSONKeepsZeroApartFromUnknown(t *testing.T) {
	for _, contract := range []Contract{{ID: "a"}, {
		ID: "b", RuntimeCode: Code{0x60, 0}, Compiler: Compiler{Optimized: new(false), Libraries: []string{}},
		Deployment: &Deployment{Nonce: new(int64(0)), Value: new(big.Int).Lsh(big.NewInt(3), 90)},
	}} {
		text, err := json.Marshal(contract)
		var again Contract
		if err != nil || json.Unmarshal(text, &again) != nil || !reflect.DeepEqual(again, contract) {
			t.Errorf("%s came back as %+v: %v", text, again, err)
		}
	}
}

func TestReleasesGoByNumber(t *testing.T) {
	if releases := []string{"0.4.9", "0.4.24", "0.8.2", "0.10.0", "vyper:0.2.16", "vyper:0.3.1"}; !slices.IsSortedFunc(releases, CompareReleases) {
		t.Errorf("got %v", slices.SortedFunc(slices.Values(releases), CompareReleases))
	}
}
