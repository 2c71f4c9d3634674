package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// markets is how a token knows the trading pair.
type markets struct {
	token *Token
	// pairs are loads or constants. Those in chosen come from no factory; of those, a transfer stores the remembered.
	pairs, chosen, remembered []*ir.Value
	// lists are the mappings that hold true for the pair; marking are those of them that hold true for nothing else.
	lists, marking map[*ir.Variable]bool
}

func (m *markets) marks(list *ir.Variable) bool { return m.marking[list] }

func (m *markets) has(account *ir.Value) bool {
	account = account.Bare()
	return slices.Contains(m.pairs, account) || m.token.isPairAddress(account)
}

// isPairAddress reports whether a value is an address that a factory gives, or would give, for this token and another.
func (t *Token) isPairAddress(v *ir.Value) bool {
	return t.FindData(v, ir.FromSelf, func(inner *ir.Value) bool {
		if inner.Op == ir.Hash {
			return true
		}
		if inner.Op != ir.Result || inner.Source.Call.Kind == ir.Create {
			return false
		}
		args := inner.Source.Call.Args
		return len(args) >= 2 && args[0].Bits <= 160 && args[1].Bits <= 160 && (args[0].Op == ir.Self || args[1].Op == ir.Self) &&
			inner.Source.Call.Selector != facts.Allowance && inner.Bits > 1
	}) != nil
}

func (t *Token) markets() *markets {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() *markets {
		m := &markets{token: t, lists: map[*ir.Variable]bool{}, marking: map[*ir.Variable]bool{}}
		writes := slices.DeleteFunc(t.withConstructors(ir.Write), func(op *ir.Op) bool { return t.IsLedger(op.Place.Var) })
		m.findPairs(writes)
		m.findLists(writes)
		m.findByTreatment()
		return m
	})
}

func (t *Token) withConstructors(kind ir.OpKind) []*ir.Op {
	ops := slices.Clone(t.Ops(kind))
	if t.Constructor != nil {
		for _, op := range t.Constructor.Ops {
			if op.Kind == kind {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// isRouter knows an exchange's router by being asked for its factory, or given a deadline.
func (t *Token) isRouter(account *ir.Value) bool {
	type key struct{}
	routers := facts.Keep(t.Contract, key{}, func() (routers []*ir.Value) {
		const factory = 0xc45a0155
		for _, op := range t.withConstructors(ir.Invoke) {
			if call := op.Call; call.Target != nil && (call.Selector == factory || len(call.Args) > 3 && DependsOnTime(call.Args[len(call.Args)-1])) {
				routers = add(routers, call.Target.Bare(), t.Settled(call.Target.Bare()))
			}
		}
		return routers
	})
	account = account.Bare()
	return slices.Contains(routers, account) || account.Op == ir.Load && slices.Contains(routers, t.Deployed(account.X))
}

// findPairs takes an account for the pair if it comes from a factory, or is called as a pair is.
func (m *markets) findPairs(writes []*ir.Op) {
	const sync, getReserves, token0 = 0xfff6cae9, 0x0902f1ac, 0x0dfe1681
	t := m.token
	for _, write := range writes {
		if write.Place.Var.Depth == 0 && write.Place.Var.Shape == ir.Account && t.isPairAddress(write.Value) {
			m.pairs = add(m.pairs, t.Load(write.Place))
		}
	}
	for _, op := range t.Ops(ir.Invoke) {
		if call := op.Call; (call.Selector == sync || call.Selector == getReserves || call.Selector == token0) && !isInput(call.Target) {
			m.pairs = add(m.pairs, t.Settled(call.Target.Bare()))
		}
	}
}

func (m *markets) findLists(writes []*ir.Op) {
	t := m.token
	isPair := func(write *ir.Op) bool {
		return write.Place.HasKey(func(key *ir.Value) bool {
			return m.has(key) || key.Op == ir.Param && slices.ContainsFunc(write.Entry().Final, func(cell ir.Cell) bool {
				return cell.Value == key && m.has(t.Load(cell.Place))
			})
		})
	}
	others := map[*ir.Variable]bool{}
	for _, write := range writes {
		switch list := write.Place.Var; {
		case list.Depth == 0 || write.Value.IsZero() || list.Shape == ir.Account:
		case isPair(write) && !t.IsPath(write.Entry()):
			m.lists[list] = true
		case !write.Place.HasKey(isInput) || write.Entry().Kind == ir.Constructor:
			others[list] = true
		}
	}
	for list := range m.lists {
		m.marking[list] = !others[list]
	}
}

// findByTreatment finds the pairs that are only set by hand: an account is one if transfers to it are
// capped or taxed as others are not, or if it is remembered from a transfer and later singled out.
func (m *markets) findByTreatment() {
	t, trade := m.token, m.token.Trade(probe)
	for _, stop := range trade.Stops() {
		for _, listing := range stop.Listed {
			if !t.Contains(listing, trade.To) {
				continue
			}
			// Alone, it is a blocklist or a refusal to send to the wrong place.
			narrowed := stop.Cap != nil || len(stop.Exempt) > 0 && listing.Op == ir.Equal
			if listing.Op == ir.Equal && len(stop.Switches) > 0 || narrowed && !t.stopsSender(listing) || m.isRemembered(listing) {
				m.take(listing)
			}
		}
		for _, listing := range stop.Exempt {
			if m.isRemembered(listing) {
				m.take(listing)
			}
		}
	}
	for _, credit := range trade.left(trade.To) {
		plain := t.rates(t.Ordinary(credit))
		for _, listing := range t.Listings(credit) {
			if listing.Bits != 1 || slices.Contains(t.selectors, listOf(listing)) {
				continue
			}
			listed := t.rates(t.listedOnlyIn(listing).Of(credit))
			if slices.ContainsFunc(listed, func(rate *ir.Value) bool { return !slices.Contains(plain, rate) }) && !t.stopsSender(listing) &&
				(t.Contains(listing, trade.To) || listing.Op == ir.Equal) && !t.isPunishment(listing, credit) && !t.isExemption(listing, credit) {
				m.take(listing)
			}
		}
	}
}

// stopsSender reports whether being on the same list, and nothing more, makes one's own transfers fail.
func (t *Token) stopsSender(listing *ir.Value) bool {
	trade := t.Trade(probe)
	return listing.Op == ir.Load && slices.ContainsFunc(trade.Stops(), func(stop Stop) bool {
		return stop.Cap == nil && len(stop.Listed) == 1 && listOf(stop.Listed[0]) == listing.Var && len(stop.Switches) == 0 && t.Contains(stop.Listed[0], trade.From)
	})
}

// isRemembered reports whether an actor is compared with a variable in which a transfer stores its recipient.
func (m *markets) isRemembered(listing *ir.Value) bool {
	variable := listOf(listing)
	return listing.Op == ir.Equal && variable != nil && variable.Depth == 0 && slices.ContainsFunc(m.token.Writes(variable), func(write *ir.Op) bool {
		return m.token.IsPath(write.Entry()) && write.Value.Op == ir.Param
	})
}

func (m *markets) take(listing *ir.Value) {
	if listing.Op == ir.Load {
		if listing.Bits == 1 && !m.lists[listing.Var] && len(m.token.Automatic(listing.Var)) == 0 {
			m.lists[listing.Var], m.marking[listing.Var] = true, true
		}
		return
	}
	account := listing.X
	if isActor(account) {
		account = listing.Y
	}
	if account = account.Bare(); !m.has(account) && (account.Op != ir.Load || m.isRemembered(listing) || !m.token.isAuthority(account.Var)) && !IsBurnAddress(account) {
		m.pairs, m.chosen = append(m.pairs, account), append(m.chosen, account)
		if m.isRemembered(listing) {
			m.remembered = append(m.remembered, account)
		}
	}
}
