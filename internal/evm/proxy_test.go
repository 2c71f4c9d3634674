package evm

import (
	"encoding/hex"
	"strings"
	"testing"
)

func TestFixedProxies(t *testing.T) {
	const (
		start, call, end = "363d3d373d3d3d363d", "5af43d82803e903d9160", "57fd5bf3"
		target           = "00000000bebebebebebebebebebebebebebebebe"
		clone            = start + "73" + target + call + "2b" + end
	)
	for name, test := range map[string]struct {
		read func([]byte) ([20]byte, bool)
		code string
		ok   bool
	}{
		"a clone":              {CloneTarget, clone, true},
		"with arguments":       {CloneTarget, clone + "1234", true},
		"with a shorter push":  {CloneTarget, start + "6f" + target[8:] + call + "27" + end, true},
		"that jumps elsewhere": {CloneTarget, start + "73" + target + call + "2d" + end + "5b33ff", false},
		"cut short":            {CloneTarget, start + "7300", false},
		"no code":              {CloneTarget, "", false},
		"a delegation":         {DelegateOf, "ef0100" + target, true},
		"too long":             {DelegateOf, "ef0100" + target + "00", false},
	} {
		code, _ := hex.DecodeString(test.code)
		if got, ok := test.read(code); ok != test.ok || ok && hex.EncodeToString(got[:]) != target {
			t.Errorf("%s: got %x, %v", name, got, ok)
		}
	}
}

func TestMayDelegateSkipsPushedData(t *testing.T) {
	if MayDelegate([]byte("\x7f"+strings.Repeat("\xf4", 32))) || !MayDelegate([]byte("\x60\x00\xf4")) {
		t.Error("pushed data and instructions are confused")
	}
}
