package analysis_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
)

const (
	openDestruct = "function close() public { selfdestruct(payable(msg.sender)); }"
	taxed        = `pragma solidity ^0.8.0;
contract Taxed {
    address public owner = msg.sender;
    uint256 fee = 2;
    address previous;
    uint256 public totalSupply = 1000;
    mapping(address => uint256) public balanceOf;
    function setFee(uint256 next) external { require(msg.sender == owner); fee = next; }
    function renounce() external { require(msg.sender == owner); previous = owner; owner = address(0); }
    function transfer(address to, uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount - amount * fee / 100;
    }
    // more
}`
)

func scan(files ...*project.File) []finding.Result { return analysis.Run(files, analysis.Rules(), 2) }

func inCategory(result finding.Result, category string) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Category != category })
}

func TestWhatIsNotUnderstoodIsNamedAndHidesNothingElse(t *testing.T) {
	for cause, text := range map[string]string{
		"syntax error":                 "contract A {\nfunction f() public { uint x = ; }\n" + openDestruct + "}",
		`import "gone.sol" was not`:    "\nimport \"gone.sol\";\ncontract A is Gone {" + openDestruct + "}",
		"stored function pointer":      "contract A { function() internal p;\nfunction f() public { p(); }\n" + openDestruct + "}",
		"inherits from itself":         "\ncontract B is C {} contract C is B {}\ncontract A {" + openDestruct + "}",
		"too many internal calls to f": "contract A {" + openDestruct + "\n" + doublingCalls(30) + "}",
	} {
		result := scan(parse("a.sol", text))[0]
		named := slices.ContainsFunc(result.Diagnostics, func(d finding.Diagnostic) bool { return strings.Contains(d.Message, cause) && d.Line == 2 })
		if result.Status != finding.Partial || !named || len(inCategory(result, rules.AccessControl)) == 0 {
			t.Errorf("%s: got %+v", cause, result)
		}
	}
}

// doublingCalls makes a chain of functions of which each calls the next twice.
func doublingCalls(depth int) string {
	text, name := "function start() public { f(); }", "f"
	for range depth {
		text += "function " + name + "() private { " + name + "f(); " + name + "f(); }"
		name += "f"
	}
	return text + "function " + name + "() private {}"
}

func TestAMissingImportIsHarmlessWhenEveryNameResolves(t *testing.T) {
	result := scan(parse("a.sol", `import {A as B} from "gone.sol"; contract A {} contract C is B {}`))[0]
	if result.Status != finding.OK {
		t.Errorf("got %+v", result)
	}
}

func TestAFindingThatHeirsShareIsReportedOnceWhereItStands(t *testing.T) {
	base, heirs := parse("base.sol", "contract Base {"+openDestruct+"}"), parse("heirs.sol", `import "base.sol"; contract A is Base {} contract B is Base {}`)
	heirs.Imports[0] = base
	results := scan(base, heirs)
	if len(inCategory(results[0], rules.AccessControl)) != 1 || len(results[1].Findings) != 0 {
		t.Errorf("got %+v", results)
	}
}

func TestAPowerInheritedFromADependencyIsStillTheTokens(t *testing.T) {
	dependency, own := parse("lib.sol", strings.Replace(taxed, "// more", openDestruct, 1)), parse("own.sol", "import \"lib.sol\";\ncontract Own is Taxed {}")
	dependency.Reported, own.Imports[0] = false, dependency
	result := scan(dependency, own)[0]
	fees := inCategory(result, "fee")
	if len(fees) != 1 || fees[0].Location.File != "own.sol" || fees[0].Location.Line != 2 || fees[0].Related[0].File != "lib.sol" {
		t.Errorf("got %+v", fees)
	}
	if found := inCategory(result, rules.AccessControl); len(found) != 0 {
		t.Errorf("the dependency's own fault is reported: %+v", found)
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	before, after := scan(parse("a.sol", taxed))[0], scan(parse("a.sol", "// moved\n\n"+strings.ReplaceAll(taxed, " = ", "  =\n")))[0]
	if len(before.Findings) == 0 || !slices.EqualFunc(before.Findings, after.Findings, func(a, b finding.Finding) bool {
		return a.Fingerprint == b.Fingerprint && a.Location.Line != b.Location.Line
	}) {
		t.Errorf("got %+v, then %+v", before.Findings, after.Findings)
	}
}

func TestAFaultInOneRuleCostsNoOther(t *testing.T) {
	faulty := &rules.Rule{ID: "faulty", Check: func(*rules.Pass) { panic("oops") }}
	result := analysis.Run([]*project.File{parse("a.sol", taxed)}, append([]*rules.Rule{faulty}, analysis.Rules()...), 1)[0]
	if result.Status != finding.Partial || !strings.Contains(result.Diagnostics[0].Message, "rule faulty") ||
		len(inCategory(result, "fee")) != 1 || !result.Tokens[0].Incomplete {
		t.Errorf("got %+v", result)
	}
}

func TestARuleThatWouldNeverFinishIsStopped(t *testing.T) {
	endless := &rules.Rule{ID: "endless", Check: func(p *rules.Pass) {
		for {
			p.Loads(p.Ops(ir.Write)[0].Old)
		}
	}}
	result := analysis.Run([]*project.File{parse("a.sol", taxed)}, []*rules.Rule{endless}, 1)[0]
	if result.Status != finding.Partial || !strings.Contains(result.Diagnostics[0].Message, "rule endless was stopped") {
		t.Errorf("got %+v", result)
	}
}

func TestTheCardShowsTheTermsAsDeployed(t *testing.T) {
	card := scan(parse("a.sol", taxed))[0].Tokens[0]
	want := []finding.Term{{Name: "buy tax", Value: "2%"}, {Name: "sell tax", Value: "2%"}, {Name: "transfer tax", Value: "2%"}}
	if !reflect.DeepEqual(card.Terms, want) || len(card.Powers) != 1 || card.Powers[0].Category != "fee" {
		t.Errorf("got %+v", card)
	}
}

func TestAPowerIsJudgedByThePresentState(t *testing.T) {
	const somebody = 1 << 63
	reclaimable := strings.Replace(taxed, "// more", "function back() external { require(msg.sender == previous); owner = previous; }", 1)
	for _, test := range []struct {
		name, text string
		owner, fee uint64
		severity   finding.Level
		message    string
	}{
		{"held", taxed, somebody, 2, finding.High, "The owner can raise"},
		{"renounced", taxed, 0, 2, finding.Info, "Dormant"},
		{"renounced at a ruinous fee", taxed, 0, 99, finding.High, "stands at 99%"},
		{"renounced in show only", reclaimable, 0, 2, finding.High, "can raise"},
	} {
		storage := func(slot *uint256.Int) (*uint256.Int, bool) {
			account := func(seed uint64) *uint256.Int { return &uint256.Int{0, seed} }
			return [...]*uint256.Int{account(test.owner), {test.fee}, account(somebody), {1000}}[slot.Uint64()], true
		}
		result := analysis.RunDeployed([]*project.File{parse("a.sol", test.text)}, analysis.Rules(), analysis.Deployment{Name: "Taxed", Storage: storage})[0]
		if fees := inCategory(result, "fee"); len(fees) != 1 || fees[0].Severity != test.severity || !strings.Contains(fees[0].Message, test.message) {
			t.Errorf("%s: got %+v", test.name, fees)
		}
	}
}

func TestAFaultInOneFilesDeclarationsCostsNoOtherFile(t *testing.T) {
	damaged := parse("a.sol", "library L {} contract A { using L for uint; }")
	damaged.Tree.Contracts[1].Usings[0].Items[0].Target = nil
	results := scan(damaged, parse("b.sol", "contract B {"+openDestruct+"}"))
	if results[0].Status != finding.Partial || !strings.Contains(results[0].Diagnostics[0].Message, "bug in assay") {
		t.Errorf("the damaged file has %+v", results[0])
	}
	if results[1].Status != finding.OK || len(results[1].Findings) == 0 {
		t.Errorf("the other file has %+v", results[1])
	}
}
