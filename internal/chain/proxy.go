package chain

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/keccak"
)

// The kinds of proxy.
const (
	Clone      = "EIP-1167"
	Delegation = "EIP-7702"
	EIP1967    = "EIP-1967"
	Beacon     = "beacon"
	EIP1822    = "EIP-1822"
	ZeppelinOS = "ZeppelinOS"
	Custom     = "custom"
)

const fixedMessage = "Nobody can replace it: it is fixed in the proxy's code."

// maxContracts bounds the code that is followed from one address.
const maxContracts = 6

// slotOf hashes a label as the proxy standards do. EIP-1967 then subtracts one.
func slotOf(label string, less int64) (slot Word) {
	hash := keccak.Sum([]byte(label))
	number := new(big.Int).SetBytes(hash[:])
	number.Sub(number, big.NewInt(less)).FillBytes(slot[:])
	return slot
}

// pointer is a standard slot in which a proxy keeps where its code is, with the one for its admin.
type pointer struct {
	kind        string
	slot, admin Word
}

func pointers() []pointer {
	admin := slotOf("eip1967.proxy.admin", 1)
	return []pointer{
		{EIP1967, slotOf("eip1967.proxy.implementation", 1), admin},
		{Beacon, slotOf("eip1967.proxy.beacon", 1), admin},
		{EIP1822, slotOf("PROXIABLE", 0), admin},
		{ZeppelinOS, slotOf("org.zeppelinos.proxy.implementation", 0), slotOf("org.zeppelinos.proxy.admin", 0)},
	}
}

// Contract is code that runs on a target's storage.
type Contract struct {
	Address Address
	Code    []byte
}

// Deployment is all the code that runs at an address.
type Deployment struct {
	// Contracts has the address's own code and that behind each proxy, less any that does nothing but forward.
	Contracts []Contract
	Proxies   []finding.Proxy
	// Gaps says what could not be followed.
	Gaps []string
}

// NoCodeError says that there is no contract at an address.
type NoCodeError struct{ Network Network }

func (e NoCodeError) Error() string {
	return "no code at this address on " + e.Network.label() + ": it is a wallet, or the contract is on another chain (see --chain)"
}

// Follow finds the code that runs at an address. Anyone can fill a standard slot as a decoy, so the
// instructions have the last word, and a proxy's own code is always among the contracts.
func (s *State) Follow(ctx context.Context, address Address) (*Deployment, error) {
	t := &trail{State: s, account: address}
	if err := t.visit(ctx, address); err != nil {
		return nil, err
	}
	if len(t.Contracts)+len(t.Gaps) == 0 {
		t.Gaps = []string{"the proxies only lead back to each other"}
	}
	return &t.Deployment, nil
}

type trail struct {
	*State
	Deployment
	account   Address
	seen      []Address
	slotsRead bool // all the code shares one storage, so its slots lead on only once
}

func (t *trail) visit(ctx context.Context, at Address) error {
	if slices.Contains(t.seen, at) {
		return nil
	}
	if t.seen = append(t.seen, at); len(t.seen) > maxContracts {
		t.Gaps = append(t.Gaps, fmt.Sprintf("the chain of proxies is too long: the code at %s was not read", at))
		return nil
	}
	code, err := t.Code(ctx, at)
	if err != nil {
		return err
	}
	target, isClone := evm.CloneTarget(code)
	delegate, delegates := evm.DelegateOf(code)
	switch {
	case len(code) == 0 && at == t.account:
		return NoCodeError{t.Network}
	case len(code) == 0:
		t.Gaps = append(t.Gaps, fmt.Sprintf("the proxy leads to %s, which has no code now and may be given any", at))
		return nil
	case isClone:
		return t.step(ctx, finding.Proxy{Kind: Clone, Message: fixedMessage}, at, target)
	case delegates && len(t.Proxies) > 0 && t.Proxies[len(t.Proxies)-1].Kind == Delegation:
		t.Gaps = append(t.Gaps, fmt.Sprintf("the delegate %s only delegates in turn, which the EVM does not follow", at))
		return nil
	case delegates:
		message := "This is a wallet: whoever holds its key can replace the code, or act without it."
		return t.step(ctx, finding.Proxy{Kind: Delegation, Replaceable: true, Controller: at.String(), Message: message}, at, delegate)
	}
	t.Contracts = append(t.Contracts, Contract{at, code})
	if !evm.MayDelegate(code) {
		return nil
	}
	return t.followCode(ctx, at, code)
}

// followCode follows the standard slots, and then wherever else the code delegates.
func (t *trail) followCode(ctx context.Context, at Address, code []byte) error {
	actual, err := t.forwardsOf(ctx, t.account, code)
	if err != nil {
		return err
	}
	if !t.slotsRead {
		t.slotsRead = true
		for _, p := range pointers() {
			if err := t.followSlot(ctx, at, p, actual); err != nil {
				return err
			}
		}
	}
	if actual.unknown {
		t.Gaps = append(t.Gaps, fmt.Sprintf("%s can pass calls to other code, whose address could not be worked out", at))
	}
	for _, next := range actual.forwards {
		if slices.Contains(t.seen, next.target) {
			continue
		}
		proxy := finding.Proxy{Kind: Custom, Replaceable: !next.fixed, Message: fixedMessage}
		if !next.beacon.IsZero() {
			proxy.Kind, proxy.Beacon = Beacon, next.beacon.String()
		}
		if !next.fixed {
			if err := t.findController(ctx, &proxy, nil, cmp.Or(next.beacon, t.account)); err != nil {
				return err
			}
		}
		if err := t.step(ctx, proxy, at, next.target); err != nil {
			return err
		}
	}
	return nil
}

func (t *trail) step(ctx context.Context, proxy finding.Proxy, from, to Address) error {
	proxy.Address, proxy.Implementation = from.String(), to.String()
	t.Proxies = append(t.Proxies, proxy)
	return t.visit(ctx, to)
}

func (t *trail) followSlot(ctx context.Context, at Address, p pointer, actual *forwarding) error {
	word, err := t.Storage(ctx, t.account, p.slot)
	target := word.Address()
	if err != nil || target.IsZero() {
		return err
	}
	proxy := finding.Proxy{Kind: p.kind, Replaceable: true}
	governed := t.account
	if p.kind == Beacon {
		var answers bool
		governed, proxy.Beacon = target, target.String()
		// Asked as the proxy asks, since a beacon can tell others something else.
		if target, answers, err = t.addressFrom(ctx, t.account, governed, keccak.Selector("implementation()")); err != nil {
			return err
		} else if !answers {
			t.Gaps = append(t.Gaps, fmt.Sprintf("the beacon %s does not say where the code is", governed))
			return nil
		}
	}
	if actual.belies(target) {
		return nil
	}
	if err := t.findController(ctx, &proxy, &p.admin, governed); err != nil {
		return err
	}
	return t.step(ctx, proxy, at, target)
}
