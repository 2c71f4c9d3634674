package report

import (
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"golang.org/x/net/html"

	"github.com/assay-scan/assay/internal/finding"
)

// suspect has the model score a label highly, and report it at a place.
func suspect(result *finding.Result, label string, place finding.Location) {
	result.Scores = map[string]float64{label: 0.93, "~" + label: 0.004}
	result.Weighed = map[string][]finding.Weighed{label: {{Location: place, Weight: 0.8}}}
	result.Findings = append(result.Findings, finding.Finding{
		Rule: "model-" + label, Kind: finding.Intent, Category: label, Source: finding.FromModel,
		Severity: finding.High, Confidence: finding.Low, Fingerprint: "77aa", Message: "This looks like " + label, Location: place,
	})
}

func suspectedResult() finding.Result {
	const text = "contract Coin {\n  function tune(uint rate) external {}\n  function pay() external {}\n}\n"
	result := finding.Result{File: "Coin.sol", Status: finding.OK, Tokens: []finding.Token{{Contract: "Coin", File: "Coin.sol", Line: 1}}}
	suspect(&result, "fee", finding.Location{
		File: "Coin.sol", Line: 2, Column: 3, Contract: "Coin", Function: "tune", FileText: text, Code: strings.Split(text, "\n")[1:2],
	})
	result.Scores["dos"] = 0.999
	result.Weighed["dos"] = []finding.Weighed{
		{Location: finding.Location{File: "Coin.sol", Line: 3, Contract: "Coin", Function: "pay", FileText: text}, Weight: 0.6},
		{Location: finding.Location{File: "lib/Base.sol", Line: 1, Contract: "Base", Function: "loop", FileText: "contract Base {}"}, Weight: 0.3},
	}
	return result
}

func TestModelInTextAndMarkdown(t *testing.T) {
	golden(t, "model.txt", render(t, "text", Options{}, suspectedResult()))
	golden(t, "model.md", render(t, "markdown", Options{}, suspectedResult()))
}

func TestSuspicionIsCountedApart(t *testing.T) {
	var summary Summary
	result := suspectedResult()
	if summary.add(&result); summary.Suspicions != 1 || summary.Findings[finding.High] != 0 {
		t.Errorf("got %+v", summary)
	}
	if table := render(t, "csv", Options{}, result); !strings.Contains(table, "ok,suspicion,high,") || !strings.HasSuffix(table, ",77aa,model,0.930\n") {
		t.Errorf("got %s", table)
	}
}

func TestSuspicionFailsNoCheckInSARIF(t *testing.T) {
	log, err := sarif.FromString(render(t, "sarif", Options{}, suspectedResult(), suspectedResult()))
	if err == nil {
		err = log.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	result, descriptors := log.Runs[0].Results[1], log.Runs[0].Tool.Driver.Rules
	descriptor := descriptors[result.RuleIndex]
	if result.Level != "note" || len(descriptors) != 2 || *descriptor.ID != "model-fee" || descriptor.Properties.Properties["security-severity"] != nil {
		t.Errorf("got %+v, described as %+v", result, descriptor)
	}
}

func TestEveryLinkOfTheModelLeadsSomewhere(t *testing.T) {
	page := render(t, "html", Options{}, suspectedResult(), suspectedResult())
	ids, links := map[string]int{}, map[string]bool{}
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		for _, attribute := range tokens.Token().Attr {
			switch attribute.Key {
			case "id":
				ids["#"+attribute.Val]++
			case "href":
				links[attribute.Val] = true
			}
		}
	}
	for link := range links {
		if ids[link] != 1 {
			t.Errorf("%d elements answer to %s", ids[link], link)
		}
	}
	if !links["#source-0-3"] || !links["#source-3-1"] || !links["#scores-1"] || !strings.Contains(page, `class="verdict unsure"`) {
		t.Errorf("the links are %v in\n%s", links, page)
	}
}

func TestLowScoresAreShownOnlyForALoneInput(t *testing.T) {
	clean := finding.Result{File: "Clean.sol", Status: finding.OK, Scores: map[string]float64{"mint": 0.07}}
	if !strings.Contains(render(t, "html", Options{}, clean), "<span>7%</span>") || strings.Contains(render(t, "html", Options{}, clean, clean), "Clean.sol") {
		t.Error("a page for one clean file should have its scores, and one for many should not list them")
	}
}
