//go:build unix

package main

import (
	"log"
	"maps"
	"regexp"
	"slices"
	"strings"
)

func (b *bench) model() {
	const count = 200
	files := sample(count)
	dir := b.write("batch", files)
	compared, slither := b.slitherOn(files, quickOrFull(8, 30))
	b.row("input\ttool\tCPU ms a file\twall ms a file\tSlither's CPU / this")
	show := func(input, tool string, files int, took cost) {
		each := cost{took.cpu / float64(files), took.wall / float64(files)}
		b.row("%d %s\t%s\t%.1f\t%.1f\t%.0f", files, input, tool, 1000*each.cpu, 1000*each.wall, slither.cpu/float64(len(compared))/each.cpu)
	}
	show("deployed", "assay, rules alone", count, median(b.rulesAlone(dir, "--allow-partial").run))
	show("deployed", "assay, nothing cached", count, median(b.scan(dir, "--allow-partial", "--no-cache").run))
	show("deployed", "assay, filling its cache", count, b.scan(dir, "--allow-partial").run())
	show("deployed", "assay, again", count, median(b.scan(dir, "--allow-partial").run))
	show("of them", "assay, nothing cached", len(compared), median(b.scan(b.write("compared", compared), "--allow-partial", "--no-cache").run))
	show("of them", "Slither", len(compared), slither)

	small := b.write("small", smallFile())
	b.row("\none small file\tCPU ms\twall ms")
	for _, way := range []struct {
		name string
		command
	}{
		{"rules alone", b.rulesAlone(small)},
		{"with the model, nothing cached", b.scan(small, "--no-cache")},
		{"with the model, again", b.scan(small)},
	} {
		took := median(way.run)
		b.row("%s\t%.1f\t%.1f", way.name, 1000*took.cpu, 1000*took.wall)
	}
}

var (
	importLine   = regexp.MustCompile(`(?m)^\s*import [^;]*;`)
	pragmaSeries = regexp.MustCompile(`pragma solidity[^;]*?(0\.[4-8])`)
)

// slitherOn runs Slither on each of the first files that compile, once the traces of their joining are removed.
func (b *bench) slitherOn(files sources, count int) (compared sources, total cost) {
	compared = sources{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		series := "0.4"
		for _, match := range pragmaSeries.FindAllStringSubmatch(files[name], -1) {
			series = max(series, match[1])
		}
		text := strings.ReplaceAll(importLine.ReplaceAllString(files[name], ""), "SPDX-", "")
		space, err := b.compile("slither", series, sources{"src/C.sol": text})
		if err != nil {
			continue
		}
		compared[name], total = files[name], total.plus(space.slither().run())
		if len(compared) == count {
			return compared, total
		}
	}
	log.Fatalf("only %d of the files compile", len(compared))
	return nil, total
}
