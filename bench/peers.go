//go:build unix

package main

import "github.com/assay-scan/assay/bench/fatal"

func (b *bench) peers() {
	b.row("input\ttool\tCPU s\twall s\tCPU / assay's\twall / assay's")
	for index, project := range projects {
		space := fatal.Must(b.compile(project.name, "0.8", project.read()))
		space.forgeLint().run() // fills its cache of the compilation
		quick := inTurns(b.rulesAlone(string(space), "src", "--allow-partial").run, space.forgeLint().run)
		ours := quick[0]
		show := func(tool string, took cost) {
			b.row("%s\t%s\t%.3f\t%.3f\t%.1f\t%.1f", project.name, tool, took.cpu, took.wall, took.cpu/ours.cpu, took.wall/ours.wall)
		}
		show("assay", ours)
		show("forge lint", quick[1])
		if index == 0 || *full {
			show("Solhint", space.solhint().run())
			show("Semgrep, two rules", space.semgrep().run())
			show("Slither", space.slither().run())
		}
	}
}
