package chain

import (
	"context"
	"fmt"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
)

// findController says who can replace the code behind a proxy: its admin, or else the owner of what is governed,
// which is the beacon or the proxy itself. A getter can lie, so the answer is never that nobody can.
func (t *trail) findController(ctx context.Context, proxy *finding.Proxy, adminSlot *Word, governed Address) error {
	var admin Address
	if adminSlot != nil {
		word, err := t.Storage(ctx, t.account, *adminSlot)
		if err != nil {
			return err
		}
		admin = word.Address()
	}
	var holder, sentence string
	switch {
	case proxy.Kind == Beacon:
		holder, sentence = "The beacon "+governed.String(), "The beacon's owner, %s, can replace it."
	case admin.IsZero():
		holder, sentence = "The code itself", "The code itself decides who can replace it; its owner is %s."
	default:
		governed, sentence = admin, "The owner of the admin contract "+admin.String()+", %s, can replace it."
	}
	controller, owned, err := t.addressFrom(ctx, Address{}, governed, facts.OwnerGetter)
	if err != nil {
		return err
	}
	if !owned || controller.IsZero() {
		if holder != "" {
			proxy.Message = holder + " decides who can replace it, and names no owner."
			return nil
		}
		controller, sentence = admin, "Its admin, %s, can replace it."
	}
	code, err := t.Code(ctx, controller)
	kind := "a contract"
	if _, delegates := evm.DelegateOf(code); delegates || len(code) == 0 {
		kind = "a wallet"
	}
	proxy.Controller, proxy.Message = controller.String(), fmt.Sprintf(sentence, kind+" at "+controller.String())
	return err
}
