package input

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/chain"
)

// mayListAddresses keeps a README that mentions an address from sending a scan to the network.
func mayListAddresses(name string) bool {
	return slices.Contains([]string{"", ".txt", ".csv", ".tsv", ".list"}, strings.ToLower(path.Ext(name)))
}

// addressTarget names a faulty address by where it was given.
func addressTarget(address chain.Target, given string, err error) *target {
	if err != nil {
		return &target{Entry: Entry{Name: given, Named: true}, err: err}
	}
	return &target{Entry: Entry{Name: address.String(), Named: true}, address: &address}
}

// number puts the entries of each file of addresses in its place, keeps each address once,
// and gives every target its place in the output.
func number(targets []*target) []*target {
	numbered := make([]*target, 0, len(targets))
	seen := map[string]bool{}
	add := func(t *target) {
		if t.address != nil {
			identity := t.Name + t.address.UnknownHost
			if seen[identity] {
				return
			}
			seen[identity] = true
		}
		t.Place = len(numbered)
		numbered = append(numbered, t)
	}
	for _, t := range targets {
		if t.listed == nil {
			add(t)
		}
		for _, entry := range t.listed {
			add(addressTarget(entry.Target, fmt.Sprintf("%s:%d", t.Name, entry.Line), entry.Err))
		}
	}
	return numbered
}
