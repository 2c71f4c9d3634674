package chain

import (
	"fmt"
	"strings"
	"testing"
)

// Two of EIP-55's own examples.
const first, second = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		" " + first + "\n":     first,
		strings.ToLower(first): first,
		strings.ToUpper(first): first,
		"BNB:" + first:         "bsc:" + first,
		"eip155:8453:" + first: "base:" + first,
		"0x38:" + first:        "bsc:" + first,
		"777:" + first:         "777:" + first,
		"https://bscscan.com/token/" + first + "?a=" + second:         "bsc:" + first,
		"www.etherscan.io/address/" + first + "#code":                 "ethereum:" + first,
		"https://optimistic.etherscan.io/address/" + first:            "optimism:" + first,
		"https://repo.sourcify.dev/137/" + first + "/":                "polygon:" + first,
		"https://etherscan.io.example.org/address/" + first:           first,
		"https://etherscan.io/tx/" + first + strings.Repeat("00", 12): "names no address",
		"0x5AAeb" + first[7:]:                                         "bad checksum",
		first[:41]:                                                    "39 characters",
		first[:41] + "g":                                              "not a hexadecimal digit",
		"bcs:" + first:                                                `unknown chain "bcs"`,
	} {
		target, err := ParseTarget(text)
		if !LooksLikeTarget(text) || err == nil && target.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, target, err, want)
		}
	}
	for _, path := range []string{"src", "./" + first, first + ".sol", first + "/src", `C:\` + first, "example.org/" + first} {
		if LooksLikeTarget(path) {
			t.Errorf("the path %q is taken for an address", path)
		}
	}
}

func TestParseList(t *testing.T) {
	fill := strings.NewReplacer("$A", first, "$B", second).Replace
	for _, test := range [][2]string{
		{"$A\n$B", "$A $B"},
		{"# to check\r\n\r\n  $A  # a friend's\r\nhttps://bscscan.com/token/$B#code\r\n", "$A bsc:$B"},
		{"$A, $B", "$A $B"},
		{"bsc $A\n$B,base", "bsc:$A base:$B"},
		{"Our tokens\n\nName;Chain ID;Address;Site\n\"Base; Inc\";56;\"$A\";https://example.org/\n;;;\nB;;$B;", "bsc:$A $B"},
		{"address\tsymbol\n$A\tETH", "$A"},
		{"address,network\n$A,Base Sepolia\n$B,moon", "base-sepolia:$A 3!unknown"},
		{"name,address,chain\nApe #1,$A,bsc", "bsc:$A"},
		{"name,address,chain\n\"Ape\n\"\"two\"\"\",$A,bsc\nR&amp;D\tx,$B,base", "bsc:$A base:$B"},
		{"address,name\n$A,\"Ape\n$B,\"Bee", "$A $B"},
		{"56,$A", `1!"56"`},
		{"$A\nsee above\n" + second[:40], "$A 2!this 3!not"},
		{"0x5AAeb" + first[7:], "1!bad"},
		{"contract C { address a =\n$A\n; }", ""},
		{"0x" + strings.Repeat("6080", 30), ""},
		{"some notes", ""},
	} {
		var got []string
		for _, entry := range ParseList(fill(test[0])) {
			if entry.Err != nil {
				got = append(got, fmt.Sprint(entry.Line, "!", strings.Fields(entry.Err.Error())[0]))
			} else {
				got = append(got, entry.Target.String())
			}
		}
		if strings.Join(got, " ") != fill(test[1]) {
			t.Errorf("%q: got %v, want %s", test[0], got, test[1])
		}
	}
}
