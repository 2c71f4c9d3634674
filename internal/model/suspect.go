package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// Suspect adds a finding for each label of which the model is sure while the rules say nothing.
// The result has been scored. sought tells the categories whose rules were run, and owns the files that the result speaks for.
func (s *Scorer) Suspect(result *finding.Result, sought, owns func(string) bool) {
	for _, label := range s.labels {
		threshold, why := label.Suspect, "no rule found it"
		if result.Status == finding.Partial && label.SuspectUnread > 0 {
			threshold, why = label.SuspectUnread, "the rules could not read all of the code"
		}
		score, weighed := result.Scores[label.Name], result.Weighed[label.Name]
		if threshold == 0 || score < threshold || len(weighed) == 0 || !sought(label.Name) || !owns(weighed[0].Location.File) ||
			slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Category == label.Name }) {
			continue
		}
		place, rule := weighed[0].Location, "model-"+strings.ReplaceAll(label.Name, "_", "-")
		digest := sha256.Sum256([]byte(strings.Join([]string{rule, place.Contract, place.Function}, "\x00")))
		suspicion := finding.Finding{
			Rule: rule, Kind: label.Kind, Category: label.Name, Source: finding.FromModel,
			Severity: finding.Low, Confidence: finding.Low, Fingerprint: hex.EncodeToString(digest[:8]),
			Message:  fmt.Sprintf("To the model, %s resembles known cases of %s; %s", place.Function, label.Name, why),
			Location: place, Trace: []finding.Location{}, Related: []finding.Location{},
		}
		for _, other := range weighed[1:] {
			other.Location.Message = "this function weighs too"
			suspicion.Related = append(suspicion.Related, other.Location)
		}
		result.Findings = append(result.Findings, suspicion)
	}
}
