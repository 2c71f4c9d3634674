package report

import (
	"bufio"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// object is a JSON object. encoding/json sorts its keys, so the output is stable.
type object = map[string]any

const sarifHead = `{
  "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
  "version": "2.1.0",
  "runs": [{
    "language": "en",
    "newlineSequences": ["\r\n", "\n"],
    "columnKind": "unicodeCodePoints",
    "results": [`

// sarifFormat streams SARIF 2.1.0. The results come first, as only the end can tell whether the scan was whole.
type sarifFormat struct {
	options       Options
	results       jsonList
	notifications []object
	// suspected describes the IDs of the model's findings, which are no rule's.
	suspected []object
}

func startSARIF(out *bufio.Writer, options Options) format {
	_, _ = out.WriteString(sarifHead)
	return &sarifFormat{options: options, results: jsonList{out: out, margin: "      "}, notifications: []object{}}
}

func (s *sarifFormat) add(result *finding.Result) error {
	for index := range result.Findings {
		if err := s.results.add(s.result(&result.Findings[index], result.Scores)); err != nil {
			return err
		}
	}
	level := "warning"
	if result.Status == finding.Failed {
		level = "error"
	}
	s.notify(level, result.Diagnostics)
	s.notify("note", result.Warnings)
	return nil
}

func (s *sarifFormat) notify(level string, diagnostics []finding.Diagnostic) {
	for _, d := range diagnostics {
		place := sarifLocation(finding.Location{File: d.File, Line: d.Line, Column: d.Column})
		s.notifications = append(s.notifications, object{"level": level, "message": sarifMessage(d.Message), "locations": []object{place}})
	}
}

func (s *sarifFormat) end(summary *Summary) error {
	descriptors := make([]object, len(s.options.Rules))
	for index, rule := range s.options.Rules {
		descriptors[index] = sarifRule(rule)
	}
	out := s.results.out
	tool := object{"driver": object{"name": "assay", "language": "en", "version": s.options.Version, "informationUri": homePage, "rules": slices.Concat(descriptors, s.suspected)}}
	if err := writeJSON(out, "\n    ],\n    \"tool\": ", tool, "    "); err != nil {
		return err
	}
	invocation := object{"executionSuccessful": summary.Complete(), "toolExecutionNotifications": s.notifications}
	if err := writeJSON(out, ",\n    \"invocations\": ", []object{invocation}, "    "); err != nil {
		return err
	}
	_, err := out.WriteString("\n  }]\n}\n")
	return err
}

// sarifLevels also has the scores that put a rule in the like-named band of GitHub's code scanning.
var sarifLevels = [...]struct{ level, score string }{
	finding.Info: {"note", "0.0"}, finding.Low: {"note", "3.0"}, finding.Medium: {"warning", "5.5"}, finding.High: {"error", "8.0"},
}

func sarifRule(rule *rules.Rule) object {
	tags := []string{"security", string(rule.Kind), rule.Category}
	for _, cwe := range rule.CWE {
		tags = append(tags, fmt.Sprintf("external/cwe/cwe-%03d", cwe))
	}
	return object{
		"id":                   rule.ID,
		"shortDescription":     object{"text": rule.Title},
		"fullDescription":      object{"text": rule.Why},
		"help":                 object{"text": rule.Why + "\n\n" + rule.Fix, "markdown": RulePage(rule)},
		"helpUri":              ruleURL(rule.ID),
		"defaultConfiguration": object{"level": sarifLevels[rule.Severity].level},
		"properties":           object{"tags": tags, "security-severity": sarifLevels[rule.Severity].score},
	}
}

// suspicionIndex returns the place of a suspicion's descriptor. That has no security-severity, on which code scanning fails a check.
func (s *sarifFormat) suspicionIndex(f *finding.Finding) int {
	index := slices.IndexFunc(s.suspected, func(descriptor object) bool { return descriptor["id"] == f.Rule })
	if index < 0 {
		index, s.suspected = len(s.suspected), append(s.suspected, object{
			"id":                   f.Rule,
			"shortDescription":     object{"text": "Suspected by the model: " + f.Category},
			"fullDescription":      object{"text": suspicionsAre},
			"help":                 object{"text": suspicionsAre},
			"helpUri":              modelURL,
			"defaultConfiguration": object{"level": "note"},
			"properties":           object{"tags": []string{"suspicion", f.Category}},
		})
	}
	return len(s.options.Rules) + index
}

func (s *sarifFormat) result(f *finding.Finding, scores map[string]float64) object {
	properties := object{"kind": f.Kind, "category": f.Category, "source": f.Source, "severity": f.Severity, "confidence": f.Confidence}
	if score, scored := scores[f.Category]; scored {
		properties["score"] = score
	}
	result := object{
		"ruleId":              f.Rule,
		"level":               sarifLevels[f.Severity].level,
		"message":             sarifMessage(f.Message),
		"locations":           []object{sarifLocation(f.Location)},
		"partialFingerprints": object{"assay/v1": f.Fingerprint},
		"properties":          properties,
	}
	if isSuspicion(*f) {
		result["level"], result["ruleIndex"] = "note", s.suspicionIndex(f)
	} else if index := slices.IndexFunc(s.options.Rules, func(rule *rules.Rule) bool { return rule.ID == f.Rule }); index >= 0 {
		result["ruleIndex"] = index
	}
	if len(f.Related) > 0 {
		related := make([]object, len(f.Related))
		for index, place := range f.Related {
			related[index] = sarifLocation(place)
			related[index]["id"] = index + 1
		}
		result["relatedLocations"] = related
	}
	if len(f.Trace) > 0 {
		var steps []object
		for _, place := range append(slices.Clone(f.Trace), f.Location) {
			steps = append(steps, object{"location": sarifLocation(place), "importance": "important"})
		}
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": steps}}}}
	}
	return result
}

// sarifMessage escapes brackets, with which a contract's text could otherwise become a link (SARIF 3.11.6).
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}

func sarifLocation(place finding.Location) object {
	uri := url.URL{Path: place.File}
	if filepath.IsAbs(place.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(place.File, "/")
	}
	physical := object{"artifactLocation": object{"uri": uri.String()}}
	region := object{}
	for key, value := range map[string]int{
		"startLine": place.Line, "startColumn": place.Column, "endLine": place.EndLine, "endColumn": place.EndColumn,
	} {
		if value > 0 {
			region[key] = value
		}
	}
	if place.PC != nil {
		region["byteOffset"] = *place.PC
	}
	if len(region) > 0 {
		physical["region"] = region
	}
	location := object{"physicalLocation": physical}
	if name := scope(place); name != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": name}}
	}
	if place.Message != "" {
		location["message"] = sarifMessage(place.Message)
	}
	return location
}
