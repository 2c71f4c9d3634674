package dataset

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// field is a column of what was collected, as it came.
type field struct {
	row.Column
	value func(*collect.Entry) row.Value
}

type entry = *collect.Entry

func text(name string, value func(entry) string) field {
	return field{row.Column{Name: name, Type: row.Text}, func(e entry) row.Value { return row.TextValue(value(e)) }}
}

func number(name string, value func(entry) *int64) field {
	return field{row.Column{Name: name, Type: row.Int}, func(e entry) row.Value {
		if n := value(e); n != nil {
			return row.IntValue(*n)
		}
		return row.Value{}
	}}
}

func flag(name string, value func(entry) *bool) field {
	return field{row.Column{Name: name, Type: row.Bool}, func(e entry) row.Value {
		if holds := value(e); holds != nil {
			return row.BoolValue(*holds)
		}
		return row.Value{}
	}}
}

// hexText keeps its 0x, without which a spreadsheet makes a number of what happens to have only digits.
func hexText(code record.Code) string {
	if len(code) == 0 {
		return ""
	}
	return code.String()
}

// weiText is exact, which neither an integer column nor a float's would be.
func weiText(wei *big.Int) string {
	if wei == nil {
		return ""
	}
	return wei.String()
}

func contractFields() []field {
	return []field{
		text("file", sourceFile),
		text("contractAddress", func(e entry) string { return e.Address }),
		text("chain", func(e entry) string { return e.Chain }),
		text("ContractName", func(e entry) string { return e.Name }),
		text("origin", func(e entry) string { return e.ID }),
	}
}

func codeFields() []field {
	return []field{
		text("ABI", func(e entry) string { return string(e.ABI) }),
		text("ContractName", func(e entry) string { return e.Name }),
		text("CompilerVersion", func(e entry) string { return e.Compiler.Version }),
		flag("OptimizationUsed", func(e entry) *bool { return e.Compiler.Optimized }),
		number("Runs", func(e entry) *int64 { return e.Compiler.Runs }),
		text("ConstructorArguments", func(e entry) string { return hexText(e.ConstructorArguments) }),
		text("EVMVersion", func(e entry) string { return e.Compiler.EVMVersion }),
		text("Library", func(e entry) string { return cmp.Or(e.Library, strings.Join(e.Compiler.Libraries, ";")) }),
		text("LicenseType", func(e entry) string { return e.Compiler.License }),
		text("SwarmSource", func(e entry) string { return e.Compiler.SwarmSource }),
	}
}

func transactionFields() []field {
	unknown := &record.Deployment{}
	tx := func(e entry) *record.Deployment { return cmp.Or(e.Deployment, unknown) }
	ifKnown := func(known, holds bool) *bool {
		if !known {
			return nil
		}
		return &holds
	}
	return []field{
		number("NoOfTransactions", func(e entry) *int64 { return e.Transactions }),
		number("blockNumber", func(e entry) *int64 { return tx(e).Block }),
		number("timeStamp", func(e entry) *int64 { return tx(e).Time }),
		text("hash", func(e entry) string { return tx(e).Hash }),
		number("nonce", func(e entry) *int64 { return tx(e).Nonce }),
		text("blockHash", func(e entry) string { return tx(e).BlockHash }),
		number("transactionIndex", func(e entry) *int64 { return tx(e).Index }),
		text("from", func(e entry) string { return tx(e).From }),
		text("to", func(e entry) string { return tx(e).To }),
		text("value", func(e entry) string { return weiText(tx(e).Value) }),
		number("gas", func(e entry) *int64 { return tx(e).Gas }),
		text("gasPrice", func(e entry) string { return weiText(tx(e).GasPrice) }),
		flag("isError", func(e entry) *bool { return ifKnown(e.Deployment != nil, tx(e).Status != nil && *tx(e).Status == 0) }),
		number("txreceipt_status", func(e entry) *int64 { return tx(e).Status }),
		number("cumulativeGasUsed", func(e entry) *int64 { return tx(e).CumulativeGasUsed }),
		number("gasUsed", func(e entry) *int64 { return tx(e).GasUsed }),
		number("confirmations", func(e entry) *int64 { return tx(e).Confirmations }),
		text("methodId", func(e entry) string { return hexText(tx(e).MethodID) }),
		text("functionName", func(e entry) string { return tx(e).FunctionName }),
		flag("Proxy", func(e entry) *bool { return ifKnown(e.Proxy || e.Address != "" && e.Compiler.Version != "", e.Proxy) }),
		text("Implementation", func(e entry) string { return e.Implementation }),
		number("blockTransactions", func(e entry) *int64 { return tx(e).BlockTransactions }),
		flag("moreTransactions", func(e entry) *bool { return ifKnown(e.Transactions != nil, e.Capped) }),
	}
}

// sink takes each collected contract in turn, so that the bulky parts are read once for all the files.
type sink func(id int, e entry) error

func (o *output) fieldTable(name string, fields []field) (sink, error) {
	columns := []row.Column{idColumn}
	for _, f := range fields {
		columns = append(columns, f.Column)
	}
	add, err := o.startTable(name, columns)
	return func(id int, e entry) error {
		values := row.Row{row.IntValue(id)}
		for _, f := range fields {
			values = append(values, f.value(e))
		}
		return add(values)
	}, err
}

func (d *Dataset) writeCollected(out *output) error {
	starts := []func() (sink, error){
		func() (sink, error) { return out.fieldTable(contractsTable, contractFields()) },
		func() (sink, error) { return out.fieldTable(codeTable, codeFields()) },
		func() (sink, error) { return out.fieldTable(transactionTable, transactionFields()) },
	}
	if !d.Settings.NoListings {
		starts = append(starts, out.listings)
	}
	sinks := make([]sink, len(starts))
	for index, start := range starts {
		var err error
		if sinks[index], err = start(); err != nil {
			return err
		}
	}
	m := &d.manifest
	m.Contracts, m.Dropped, m.Passing, m.Blocks = 0, 0, 0, d.plan.Blocks
	for e, err := range entriesOf(readParts[collected](out.ctx, d, collectedFolder)) {
		m.Contracts++
		for index := 0; err == nil && index < len(sinks); index++ {
			err = sinks[index](m.Contracts, e)
		}
		if err != nil {
			return err
		}
	}
	return out.table(droppedTable, row.Table{
		Columns: []row.Column{{Name: "origin", Type: row.Text}, {Name: "reason", Type: row.Text}, {Name: "tryAgain", Type: row.Bool}},
		Rows: transform(d.drops(), func(count int, drop collect.Drop) ([]row.Row, error) {
			if m.Dropped = count; drop.Passing {
				m.Passing++
			}
			return []row.Row{{row.TextValue(drop.ID), row.TextValue(drop.Reason), row.BoolValue(drop.Passing)}}, nil
		}),
	})
}
