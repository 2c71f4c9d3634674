package keccak

import (
	"fmt"
	"testing"
)

func TestItIsKeccakAndNotSHA3(t *testing.T) {
	if got := fmt.Sprintf("%x", Sum(nil)); got != "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470" {
		t.Error(got)
	}
	if got := Selector("transfer(address,uint256)"); got != 0xa9059cbb {
		t.Errorf("%x", got)
	}
}
