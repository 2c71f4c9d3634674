//go:build unix

package main

import (
	"io"
	"runtime"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
	"github.com/assay-scan/assay/internal/dataset/encode"
	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/profile"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
	"github.com/assay-scan/assay/internal/dataset/split"
)

// stream runs the stages over repeated results. Every group and every fraction is made distinct, which is the worst case for memory.
func stream(selection *features.Selection, results []features.Result, size int) {
	traits := func(yield func(record.Traits, error) bool) {
		for n := range size {
			key := strconv.Itoa(n)
			if !yield(record.Traits{ID: key, Family: key, Template: key, Time: 1.5e9 + 1e3*int64(n), Compiler: results[n%len(results)].Traits.Compiler}, nil) {
				return
			}
		}
	}
	input, encoding := profile.Input{Traits: traits}, encode.New()
	for _, stage := range []features.Stage{features.Pre, features.Post} {
		table := repeated(selection.Columns(stage), size, func(n int) row.Row {
			if stage == features.Pre {
				return results[n%len(results)].Pre
			}
			return results[n%len(results)].Post
		})
		fatal.Check(encoding.Fit(string(stage), table))
		for _, err := range fatal.Must(encoding.Apply(string(stage), table, encode.Options{})).Rows {
			fatal.Check(err)
		}
		input.Tables = append(input.Tables, profile.Table{Name: string(stage), Table: table})
	}
	for _, by := range []split.By{split.ByFamily, split.ByTime} {
		fatal.Must(split.Plan(traits, split.Options{By: by, Validation: 0.1, Test: 0.1}))
	}
	fatal.Check(profile.Write(io.Discard, input))
}

func repeated(columns []row.Column, size int, model func(n int) row.Row) row.Table {
	return row.Table{Columns: columns, Rows: func(yield func(row.Row, error) bool) {
		values := make(row.Row, len(columns))
		for n := range size {
			copy(values, model(n))
			for index, column := range columns {
				if column.Type == row.Float {
					values[index] = row.FloatValue(values[index].Float() + 1e-9*float64(n))
				}
			}
			if !yield(values, nil) {
				return
			}
		}
	}}
}

// peakHeap collects garbage often while work runs, and returns the most bytes that survived.
func peakHeap(work func()) (peak uint64) {
	done, live := make(chan struct{}), []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	go func() { work(); close(done) }()
	for {
		select {
		case <-done:
			return peak
		case <-time.After(200 * time.Millisecond):
			runtime.GC()
			metrics.Read(live)
			peak = max(peak, live[0].Value.Uint64())
		}
	}
}
