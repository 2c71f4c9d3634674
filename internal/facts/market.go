package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
)

// Selectors of price sources.
const (
	GetReserves     uint32 = 0x0902f1ac // getReserves(), of Uniswap v2 pairs
	Slot0           uint32 = 0x3850c7bd // slot0(), of Uniswap v3 pools
	GetAmountsOut   uint32 = 0xd06ca61f // getAmountsOut(uint256,address[])
	GetAmountsIn    uint32 = 0x1f00ca74 // getAmountsIn(uint256,address[])
	LatestRoundData uint32 = 0xfeaf968c // latestRoundData(), of Chainlink's feeds
	LatestAnswer    uint32 = 0x50d25bcd // latestAnswer()
	LatestTimestamp uint32 = 0x8205bf6a // latestTimestamp()
)

// Swap is a trade through a router.
type Swap struct {
	// Least is the smallest amount accepted in return.
	Least *ir.Value
	// Deadline and Sold are nil where the call does not show them.
	Deadline, Sold *ir.Value
}

// swapLayout gives the positions of a swap's arguments, or of the members of its one struct; -1 if absent.
type swapLayout struct {
	least, deadline, path int
	inStruct              bool
}

var swapLayouts = sync.OnceValue(func() map[uint32]swapLayout {
	layouts := map[uint32]swapLayout{}
	add := func(signature string, layout swapLayout) { layouts[keccak.Selector(signature)] = layout }
	for _, variant := range []string{"", "SupportingFeeOnTransferTokens"} {
		const tail = "uint256,address[],address,uint256)"
		add("swapExactTokensForTokens"+variant+"(uint256,"+tail, swapLayout{least: 1, path: 2, deadline: 4})
		for _, coin := range []string{"ETH", "AVAX"} {
			add("swapExactTokensFor"+coin+variant+"(uint256,"+tail, swapLayout{least: 1, path: 2, deadline: 4})
			add("swapExact"+coin+"ForTokens"+variant+"("+tail, swapLayout{least: 0, path: 1, deadline: 3})
		}
	}
	add("exactInputSingle((address,address,uint24,address,uint256,uint256,uint256,uint160))", swapLayout{6, 4, -1, true})
	add("exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))", swapLayout{5, -1, -1, true})
	add("exactInput((bytes,address,uint256,uint256,uint256))", swapLayout{4, 2, -1, true})
	add("exactInput((bytes,address,uint256,uint256))", swapLayout{3, -1, -1, true})
	add("exchange(int128,int128,uint256,uint256)", swapLayout{3, -1, -1, false})
	add("exchange_underlying(int128,int128,uint256,uint256)", swapLayout{3, -1, -1, false})
	return layouts
})

// SwapOf returns the terms of a call to a Uniswap or Curve style exchange, if it is one.
func (c *Contract) SwapOf(call *ir.Call) (swap Swap, isSwap bool) {
	if len(call.Args) == 0 || call.Kind != ir.Plain {
		return swap, false
	}
	layout, known := swapLayouts()[call.Selector]
	if !known {
		return swap, false
	}
	argument := func(position int) *ir.Value {
		switch {
		case position < 0:
		case layout.inStruct && len(call.Args) == 1:
			return c.Get(call.Args[0], c.Int(uint64(position)), 256)
		case position < len(call.Args):
			return call.Args[position]
		}
		return nil
	}
	swap = Swap{Least: argument(layout.least), Deadline: argument(layout.deadline)}
	if path := argument(layout.path); path != nil {
		swap.Sold = c.Get(path, c.False, 160)
	}
	return swap, swap.Least != nil
}

// IsSpotQuote reports whether v is a pool's present price or reserves, which one trade can move.
func IsSpotQuote(v *ir.Value) bool {
	if v.Op != ir.Result {
		return false
	}
	switch v.Source.Call.Selector {
	case GetReserves, Slot0:
		return v.Aux < 2
	case GetAmountsOut, GetAmountsIn:
		return true
	}
	return false
}

// IsHolding reports whether v is the ether or the tokens that the contract holds, which anyone can add to.
func IsHolding(v *ir.Value) bool {
	if v.Op == ir.Result {
		call := v.Source.Call
		return call.Selector == BalanceOf && len(call.Args) == 1 && call.Args[0].Op == ir.Self
	}
	return v.Op == ir.Balance && v.X.Op == ir.Self
}

// HoldingIn returns a holding of the contract that flows into v, or nil.
func (c *Contract) HoldingIn(v *ir.Value) *ir.Value {
	return c.FindData(v, ir.FromBalance|ir.FromCall, IsHolding)
}

// ChecksProceeds reports whether a trade is followed by a check of some result against the caller's own limit.
func (c *Contract) ChecksProceeds(trade *ir.Op) bool {
	for guard := range Guards(trade.Entry().Exit) {
		if guard.Block.Index <= trade.Block.Index {
			break
		}
		got, least := guard.Cond.X, guard.Cond.Y
		if guard.Holds {
			got, least = least, got
		}
		if guard.Cond.Op == ir.Less && got.Data&(ir.FromCall|ir.FromBalance) != 0 && least.Data == ir.FromInput {
			return true
		}
	}
	return false
}

var poolTrades = sync.OnceValue(func() map[uint32]bool {
	trades := map[uint32]bool{}
	for _, signature := range []string{
		"swap(uint256,uint256,address,bytes)", "swap(uint256,uint256,address)", "mint(address)", "burn(address)",
		"swap(address,bool,int256,uint160,bytes)", "mint(address,int24,int24,uint128,bytes)",
		"addLiquidity(address,address,uint256,uint256,uint256,uint256,address,uint256)",
		"addLiquidityETH(address,uint256,uint256,uint256,address,uint256)",
		"addLiquidityAVAX(address,uint256,uint256,uint256,address,uint256)",
		"swapTokensForExactTokens(uint256,uint256,address[],address,uint256)",
		"swapETHForExactTokens(uint256,address[],address,uint256)",
	} {
		trades[keccak.Selector(signature)] = true
	}
	return trades
})

// TradesOnPool reports whether an entry point swaps or adds liquidity, for which the present price is the right one.
func (c *Contract) TradesOnPool(entry *ir.Entry) bool {
	const flashSwapCallback = "(address,uint256,uint256,bytes)" // each exchange gives it a name of its own
	return strings.HasSuffix(entry.Signature, flashSwapCallback) || slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		if op.Kind != ir.Invoke {
			return false
		}
		_, isSwap := c.SwapOf(op.Call)
		return isSwap || poolTrades()[op.Call.Selector]
	})
}
