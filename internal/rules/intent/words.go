package intent

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/ir"
)

func upperFirst(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func lowerFirst(text string) string { return strings.ToLower(text[:1]) + text[1:] }

func through(entry *ir.Entry) string {
	if entry.Name == "" {
		return fmt.Sprintf(" through function 0x%08x", entry.Selector)
	}
	name, _, _ := strings.Cut(entry.Name, "(")
	return " through " + name
}

func addressOf(constant *ir.Value) string { return fmt.Sprintf("0x%x", constant.Num.Bytes20()) }

func percent(share float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*share, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}

func percentRange(share token.Range) string {
	if share.Low == share.High {
		return percent(share.Low)
	}
	return percent(share.Low) + " to " + percent(share.High)
}

var kindNames = [...]string{token.Buy: "buy", token.Sell: "sell", token.Send: "transfer"}

// trades names a set of kinds of trade, in the plural.
func trades(applies [len(token.Kinds)]bool) string {
	var names []string
	for kind, holds := range applies {
		if holds {
			names = append(names, kindNames[kind]+"s")
		}
	}
	if len(names) == len(applies) {
		return "all transfers"
	}
	return strings.Join(names, " and ")
}

// quantity describes a number of units as a share of the supply, or is empty if that cannot be told.
func (p pass) quantity(units float64) string {
	supply := p.SupplyNow()
	if supply.Low != supply.High || supply.Low == 0 || math.IsInf(units, 0) {
		return ""
	}
	switch {
	case units >= supply.Low:
		return "the whole supply"
	case units < supply.Low*1e-9:
		return "next to nothing"
	}
	return percent(units/supply.Low) + " of the supply"
}

// size describes a limit as it stands, or is empty if that cannot be told.
func (p pass) size(limit *ir.Value) string {
	if now := p.Now(limit); now.Low == now.High && limit.Any&ir.FromActor == 0 {
		return p.quantity(now.Low)
	}
	return ""
}
