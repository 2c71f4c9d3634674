package token

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Kind is a kind of trade.
type Kind uint8

// The kinds of trade.
const (
	Buy  Kind = iota // the market calls transfer
	Sell             // a router calls transferFrom, to the market
	Send             // a holder calls transfer, to another
	// probe is a transferFrom between two accounts of which nothing is assumed. It finds the markets.
	probe
)

// Kinds lists the kinds of trade.
var Kinds = [...]Kind{Buy, Sell, Send}

// cast is the accounts and the amount of the supposed trades. They are the same in each, so that trades can be compared.
type cast struct{ holder, friend, market, router, amount *ir.Value }

func (t *Token) cast() *cast {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() *cast {
		actor := func() *ir.Value { return t.Symbol(ir.FromActor) }
		return &cast{actor(), actor(), actor(), actor(), t.Symbol(ir.FromQuantity)}
	})
}

// Trade is the transfer path as it runs for a holder who is no insider. Variables that never change are replaced
// by their values. Lists that have the holder as a key are left open; Ordinary empties them.
type Trade struct {
	*ir.Supposition
	Kind     Kind
	Entry    *ir.Entry
	From, To *ir.Value

	token  *Token
	cast   *cast
	caller *ir.Value
}

// Trade returns one kind of trade.
func (t *Token) Trade(kind Kind) *Trade {
	type key struct{ Kind }
	return facts.Keep(t.Contract, key{kind}, func() *Trade {
		cast := t.cast()
		trade := &Trade{Kind: kind, Entry: t.Transfer, From: cast.holder, To: cast.friend, token: t, cast: cast}
		switch kind {
		case Buy:
			trade.From, trade.To = cast.market, cast.holder
		case Sell:
			trade.To = cast.market
		}
		if trade.caller = trade.From; t.TransferFrom != nil && (kind == Sell || kind == probe || len(t.Changes(t.Transfer)) < min(1, len(t.Changes(t.TransferFrom)))) {
			trade.Entry, trade.caller = t.TransferFrom, cast.router
		}
		trade.Supposition = t.Suppose(ir.FromAnything, trade.replace)
		return trade
	})
}

func (tr *Trade) replace(v *ir.Value) *ir.Value {
	t := tr.token
	switch v.Op {
	case ir.Caller:
		return tr.caller
	case ir.TxOrigin:
		return tr.cast.holder
	case ir.Param:
		return tr.argument(v)
	case ir.CallValue:
		return t.False
	case ir.CodeSize:
		if isActor(v.X) && tr.Kind != probe {
			return t.Bool(v.X == tr.cast.market || v.X == tr.cast.router)
		}
	case ir.Hash:
		if v.X == t.False || v.X == t.True { // of the code that CodeSize has just said there is, or is not
			return v.X
		}
	case ir.Equal:
		return tr.compare(v)
	case ir.Load:
		return tr.load(v)
	}
	return nil
}

func (tr *Trade) argument(param *ir.Value) *ir.Value {
	args := []*ir.Value{tr.From, tr.To, tr.cast.amount}
	if tr.Entry != tr.token.TransferFrom {
		args = args[1:]
	}
	for i, arg := range args {
		if tr.Entry.Params[i].Value == param {
			return arg
		}
	}
	return nil
}

func isActor(v *ir.Value) bool { return v.Op == ir.Symbol && v.Data == ir.FromActor }

func hasAmount(v *ir.Value) bool { return v.Data&ir.FromQuantity != 0 }

func (tr *Trade) compare(v *ir.Value) *ir.Value {
	t, actor, other := tr.token, v.X, v.Y
	if actor == tr.cast.amount && other.IsZero() {
		return t.False
	}
	if !isActor(actor) {
		actor, other = other, actor
	}
	switch {
	case !isActor(actor):
		// By the time that holders trade, the pair exists and the transfer that added liquidity has been remembered.
		if tr.Kind != probe && v.Y.IsZero() && (slices.Contains(t.markets().remembered, v.X) || v.X.Op == ir.Result && v.X.Source.Call.Selector == facts.GetPair) {
			return t.False
		}
		return nil
	case other.Op == ir.Select:
		arm := func(x *ir.Value) *ir.Value { return tr.Of(t.Equal(actor, x)) }
		return t.Select(other.X, arm(other.Y), arm(other.Z))
	case isActor(other), other.Op == ir.Self, other.IsZero():
		return t.False
	case actor == tr.cast.market:
		return t.Bool(t.markets().has(other))
	case actor == tr.cast.router:
		return t.Bool(t.isRouter(other))
	case tr.Kind == probe, other.Op == ir.Load && other.Var.Depth > 0:
		return nil
	}
	return t.False
}

func (tr *Trade) load(v *ir.Value) *ir.Value {
	t := tr.token
	isMarket := func(key *ir.Value) bool { return key == tr.cast.market }
	switch {
	case v.Var.Depth == 0:
		return t.Resting(v.X)
	case t.IsAllowance(v.Var) && v.HasKey(isActor):
		return t.Const(new(uint256.Int).SetAllOne())
	case t.IsBalance(v.Var):
		return nil
	case v.HasKey(isMarket):
		return t.Bool(t.markets().lists[v.Var])
	case tr.Kind != probe && t.markets().marks(v.Var) && v.HasKey(isActor):
		return t.False
	}
	return nil
}

// isListing reports whether a value is what some list says of an actor.
func (t *Token) isListing(v *ir.Value) bool {
	switch v.Op {
	case ir.Load:
		return v.Any&ir.FromActor != 0 && !t.IsBalance(v.Var)
	case ir.Equal:
		return isActor(v.X) || isActor(v.Y)
	}
	return false
}

// Ordinary returns a value of a trade as it is for a holder who is on no list.
func (t *Token) Ordinary(v *ir.Value) *ir.Value {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() *ir.Supposition { return t.listedOnlyIn(nil) }).Of(v)
}

// listedOnlyIn supposes that one listing, which may be nil, holds and no other does.
func (t *Token) listedOnlyIn(listing *ir.Value) *ir.Supposition {
	return t.Suppose(ir.FromActor, func(v *ir.Value) *ir.Value {
		if t.isListing(v) {
			return t.Bool(v == listing)
		}
		return nil
	})
}

// Listings returns what lists say of the actors in a value of a trade.
func (t *Token) Listings(v *ir.Value) (listings []*ir.Value) {
	t.Walk(v, func(inner *ir.Value) bool {
		if t.isListing(inner) {
			listings = append(listings, inner)
		}
		return inner.Any&ir.FromActor != 0
	})
	return listings
}

// listOf returns the variable behind a listing, or nil if the actor is compared with a constant.
func listOf(listing *ir.Value) *ir.Variable {
	if listing.Op == ir.Load {
		return listing.Var
	}
	if isActor(listing.X) {
		return listing.Y.Bare().Var
	}
	return listing.X.Bare().Var
}

// left returns what the trade leaves in an account's balances, in the order of Token.Balances; nil where it writes none.
func (tr *Trade) left(account *ir.Value) (balances []*ir.Value) {
	for _, cell := range tr.Entry.Final {
		if tr.token.IsBalance(cell.Place.Var) && tr.mayBe(cell.Place.Keys()[0], account) {
			balances = append(balances, tr.Of(cell.Value))
		}
	}
	return balances
}

func (tr *Trade) mayBe(key, account *ir.Value) bool {
	key = tr.Of(key)
	return key == account || key.Op == ir.Select && (key.Y == account || key.Z == account)
}
