package features

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

type deployment = record.Deployment

func deploymentOf(s *subject) *deployment { return s.Deployment }

func deploymentTimeFeatures() []Feature {
	return group(groupDeploymentTime, deploymentOf, []from[deployment]{
		optional("timeStamp", "Unix time of the deployment's block. DIVE puts it in this table, though it is not known before deployment.",
			func(d *deployment) *int64 { return d.Time }),
	})
}

func transactionFeatures() []Feature {
	listed := group(groupTransaction, func(s *subject) *record.Contract { return s.Contract }, []from[record.Contract]{
		optional("NoOfTransactions", "Transactions that the explorer listed for the address when it was collected.",
			func(c *record.Contract) *int64 { return c.Transactions }),
	})
	return append(listed, group(groupTransaction, deploymentOf, []from[deployment]{
		optional("nonce", "The sender's nonce.", func(d *deployment) *int64 { return d.Nonce }),
		{"value", row.Float, "Wei sent.", func(d *deployment) row.Value { return wei(d.Value) }},
		optional("gas", "The gas limit.", func(d *deployment) *int64 { return d.Gas }),
		{"gasPrice", row.Float, "The price of gas, in wei.", func(d *deployment) row.Value { return wei(d.GasPrice) }},
		optional("txreceipt_status", "1 for success, 0 for failure, and -1 if the receipt does not say, as before Byzantium.",
			func(d *deployment) *int64 { return cmp.Or(d.Status, new(int64(-1))) }),
		optional("cumulativeGasUsed", "Gas used in the block, up to the end of this transaction.", func(d *deployment) *int64 { return d.CumulativeGasUsed }),
		optional("gasUsed", "Gas used.", func(d *deployment) *int64 { return d.GasUsed }),
		optional("confirmations", "Blocks since the deployment, when it was collected.", func(d *deployment) *int64 { return d.Confirmations }),
		category("methodId", "The first four bytes of the input: a factory's selector, or the start of the creation code.", func(d *deployment) string {
			if len(d.MethodID) == 0 {
				return ""
			}
			return d.MethodID.String()
		}),
	})...)
}

// wei is a float, because amounts pass 64 bits.
func wei(amount *big.Int) row.Value {
	if amount == nil {
		return row.Value{}
	}
	nearest, _ := amount.Float64()
	return row.FloatValue(nearest)
}

func timeFeatures() []Feature {
	when := func(s *subject) *time.Time {
		if s.Deployment == nil || s.Deployment.Time == nil {
			return nil
		}
		return new(time.Unix(*s.Deployment.Time, 0).UTC())
	}
	hour := func(t *time.Time) float64 { return 2 * math.Pi * float64(t.Hour()) / 24 }
	weekday := func(t *time.Time) float64 { return 2 * math.Pi * float64((t.Weekday()+6)%7) / 7 }
	return group(groupTime, when, []from[time.Time]{
		measure("hour_sin", "sin(2πh/24), where h is the hour of deployment in UTC.", func(t *time.Time) float64 { return rounded(math.Sin(hour(t))) }),
		measure("hour_cos", "cos(2πh/24).", func(t *time.Time) float64 { return rounded(math.Cos(hour(t))) }),
		measure("dayofweek_sin", "sin(2πd/7), where d is the weekday in UTC and Monday is 0.", func(t *time.Time) float64 { return rounded(math.Sin(weekday(t))) }),
		measure("dayofweek_cos", "cos(2πd/7).", func(t *time.Time) float64 { return rounded(math.Cos(weekday(t))) }),
		category("quarter", "The quarter of the year, 1 to 4.", func(t *time.Time) string { return strconv.Itoa((int(t.Month()) + 2) / 3) }),
		category("part_of_day", "By the hour in UTC: night to 6, morning to 12, afternoon to 18, then evening.", func(t *time.Time) string {
			return [...]string{"night", "morning", "afternoon", "evening"}[max(t.Hour()-1, 0)/6]
		}),
	})
}

// rounded drops the last digits, which differ between processors, and the sign of a zero.
func rounded(x float64) float64 { return float64(int64(math.Round(x*1e12))) / 1e12 }

func positionFeatures() []Feature {
	position := func(s *subject) *float64 {
		d := s.Deployment
		if d == nil || d.Index == nil || d.BlockTransactions == nil || *d.Index >= *d.BlockTransactions {
			return nil
		}
		return new(float64(*d.Index) / float64(*d.BlockTransactions))
	}
	return group(groupPosition, position, []from[float64]{
		measure("relative_tx_position", "The transaction's index, from 0, over the number of transactions in its block.", func(p *float64) float64 { return *p }),
		category("block_position", "By relative_tx_position: early to 0.25, mid to 0.75, then late.", func(p *float64) string {
			switch {
			case *p <= 0.25:
				return "early"
			case *p <= 0.75:
				return "mid"
			}
			return "late"
		}),
	})
}
