package facts

import "github.com/assay-scan/assay/internal/ir"

// Selectors of ERC-1155's batch and ERC-777's transfer, which call their recipient, and of minting as most tokens spell it.
const (
	safeBatchTransferFrom uint32 = 0x2eb2c2d6 // safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)
	send777               uint32 = 0x9bd9bbc6 // send(address,uint256,bytes)
	mintTo                uint32 = 0x40c10f19 // mint(address,uint256)
)

// Payment is a movement of ether or of another contract's tokens.
type Payment struct {
	Token      *ir.Value // nil for ether
	From       *ir.Value // nil if this contract pays
	To, Amount *ir.Value
	// Notifies says that the token's standard has it call the recipient.
	Notifies bool
}

// PaymentOf returns what an operation pays, if it does.
func PaymentOf(op *ir.Op) (payment Payment, pays bool) {
	if op.Kind != ir.Invoke || op.Call.Kind != ir.Plain {
		return payment, false
	}
	call := op.Call
	if !call.Ether.IsZero() {
		return Payment{To: call.Target, Amount: call.Ether}, true
	}
	switch args := call.Args; call.Selector {
	case Transfer, send777, mintTo:
		if len(args) >= 2 {
			return Payment{Token: call.Target, To: args[0], Amount: args[1], Notifies: call.Selector == send777}, true
		}
	case TransferFrom, safeTransferFrom, safeTransferFromWithData, safeTransferFromMulti, safeBatchTransferFrom:
		if len(args) >= 3 {
			payment = Payment{Token: call.Target, From: args[0], To: args[1], Amount: args[2], Notifies: call.Selector != TransferFrom}
			if payment.From.Op == ir.Self {
				payment.From = nil
			}
			return payment, true
		}
	}
	return payment, false
}

// Payouts returns the operations by which an entry point parts with the contract's ether or tokens.
func (c *Contract) Payouts(entry *ir.Entry) []*ir.Op {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() (payouts []*ir.Op) {
		for _, op := range entry.Ops {
			if payment, pays := PaymentOf(op); pays && payment.From == nil && payment.To.Op != ir.Self || op.Kind == ir.Destruct {
				payouts = append(payouts, op)
			}
		}
		return payouts
	})
}

// MovesOwnToken reports whether an entry point is ERC-20's transfer or transferFrom.
func MovesOwnToken(entry *ir.Entry) bool {
	return entry.Kind == ir.Function && (entry.Selector == Transfer || entry.Selector == TransferFrom)
}

// MustSucceed reports whether the transaction reverts if a call fails.
func (c *Contract) MustSucceed(op *ir.Op) bool {
	success := op.Call.Success
	if success == nil {
		return true
	}
	type key struct{ *ir.Entry }
	return Keep(c, key{op.Entry()}, func() map[*ir.Value]bool {
		required := map[*ir.Value]bool{}
		for _, block := range op.Entry().Blocks {
			if block.Required && block.Cond.Any&ir.FromCall != 0 {
				ir.Literals(block.Cond, true, func(atom *ir.Value, holds bool) { required[atom] = holds })
			}
		}
		return required
	})[success]
}

func isPayment(op *ir.Op) bool {
	_, pays := PaymentOf(op)
	return pays
}
