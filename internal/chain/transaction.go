package chain

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// transaction has the fields of an explorer's row, and those of a node's transaction and receipt.
type transaction struct {
	Hash, BlockHash, From, To, ContractAddress, Input, FunctionName string

	BlockNumber, TimeStamp, TransactionIndex, Nonce, Value, Gas, GasPrice, GasUsed, CumulativeGasUsed quantity

	ListedStatus quantity `json:"txreceipt_status"`
	Status       quantity
}

func (t *transaction) deployment() *record.Deployment {
	d := &record.Deployment{
		Hash: t.Hash, BlockHash: t.BlockHash, From: strings.ToLower(t.From), To: strings.ToLower(t.To), FunctionName: t.FunctionName,
		Block: t.BlockNumber.int64(), Time: t.TimeStamp.int64(), Index: t.TransactionIndex.int64(), Nonce: t.Nonce.int64(),
		Value: t.Value.Int, Gas: t.Gas.int64(), GasPrice: t.GasPrice.Int,
		GasUsed: t.GasUsed.int64(), CumulativeGasUsed: t.CumulativeGasUsed.int64(), Status: t.Status.int64(),
	}
	if d.Status == nil {
		d.Status = t.ListedStatus.int64()
	}
	if input := codeOf(t.Input); len(input) >= 4 {
		d.MethodID = input[:4]
	}
	return d
}

// codeOf returns nil for what is not hexadecimal.
func codeOf(text string) (code record.Code) {
	if code.UnmarshalText([]byte(text)) != nil {
		return nil
	}
	return code
}

// quantity is a number as explorers and nodes write it: in decimal or in hexadecimal, and empty if unknown.
type quantity struct{ Int *big.Int }

func (q *quantity) UnmarshalJSON(data []byte) error {
	const longest = 80 // 256 bits
	text, base := strings.Trim(string(data), `"`), 10
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		text, base = digits, 16
	}
	if text == "" || text == "null" {
		return nil
	}
	if q.Int, _ = new(big.Int).SetString(text[:min(len(text), longest)], base); q.Int == nil || len(text) > longest {
		return fmt.Errorf("%.80q is not a number", data)
	}
	return nil
}

func (q quantity) int64() *int64 {
	if q.Int == nil || !q.Int.IsInt64() {
		return nil
	}
	return new(q.Int.Int64())
}
