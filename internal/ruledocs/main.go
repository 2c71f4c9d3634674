// Command ruledocs writes docs/rules.md and docs/rules/*.md from the rules' own values.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

//go:generate go run .

const (
	docs   = "../../docs"
	notice = "<!-- Written by `go generate ./...` from the rule's source. Do not edit. -->\n\n"
)

// pages maps each page's path within docs to its text.
func pages() map[string]string {
	all := map[string]string{"rules.md": notice + report.RuleIndex(assay.Rules())}
	for _, rule := range assay.Rules() {
		all["rules/"+rule.ID+".md"] = notice + report.RulePage(rule)
	}
	return all
}

func main() {
	folder := filepath.Join(docs, "rules")
	check(os.RemoveAll(folder)) // so that a rule that is gone leaves no page
	check(os.MkdirAll(folder, 0o777))
	for name, text := range pages() {
		check(os.WriteFile(filepath.Join(docs, name), []byte(text), 0o666))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
