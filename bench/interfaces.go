//go:build unix

package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"time"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/bench/fatal"
	"github.com/assay-scan/assay/internal/report"
)

func (b *bench) interfaces() {
	scanner := fatal.Must(assay.New(assay.Options{NoModel: true, With: assay.Dependencies | assay.Tests | assay.Scripts}))
	server := b.startServer("--no-model")
	defer server.stop()
	b.row("rules alone, ms\tcommand line, CPU\twall\tGo API, CPU\twall\tHTTP, wall")
	show := func(name string, files sources) {
		dir := b.write("interfaces "+name, files)
		line := median(b.rulesAlone(dir, "--format", "json", "--allow-partial").run)
		api := median(func() cost {
			return inProcess(func() { fatal.Must(scanner.Scan(context.Background(), assay.Path(dir))) })
		})
		body := fatal.Must(json.Marshal(object{"files": files}))
		served := median(func() cost {
			start := time.Now()
			if status := server.post("/v1/scan", "application/json", body); status != http.StatusOK {
				log.Fatalf("the server answered %s with %d", name, status)
			}
			return cost{wall: time.Since(start).Seconds()}
		})
		b.row("%s\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f", name, 1000*line.cpu, 1000*line.wall, 1000*api.cpu, 1000*api.wall, 1000*served.wall)
	}
	show("one small file", smallFile())
	for _, project := range projects {
		show(project.name, project.read())
	}
	show("50 deployed files", sample(50))
	show("50,000 lines", longContract(50_000))
}

func (b *bench) formats() {
	dir := b.write("formats", manyFiles(1000))
	results := fatal.Must(fatal.Must(assay.New(assay.Options{NoModel: true})).Scan(context.Background(), assay.Path(dir)))
	findings := 0
	for _, result := range results {
		findings += len(result.Findings)
	}
	b.row("%d findings as\tCPU s, with the scan", findings)
	for _, format := range report.Formats() {
		b.row("%s\t%.3f", format, median(b.rulesAlone(dir, "--format", format).run).cpu)
	}
}
