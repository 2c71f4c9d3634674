package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var transferHook = &rules.Rule{
	ID:       "transfer-hook",
	Title:    "Another contract has a say in each transfer",
	Kind:     finding.Intent,
	Category: "external_hook",
	Severity: finding.High,
	Why: "That contract sees who is trading and can make the transfer fail. Its code is not part of the token, so it can hide a " +
		"blocklist or a honeypot.",
	Fix: "Keep the rules of transfer in the token, or wrap the call in a try so that it cannot block one.",
	Bad: "interface Judge { function check(address from, address to) external; }\n\n" + example(`Judge judge;
    function setJudge(Judge value) external onlyOwner { judge = value; }`, "judge.check(from, to);"),
	Good: "interface Judge { function check(address from, address to) external; }\n\n" + example(`Judge judge;
    function setJudge(Judge value) external onlyOwner { judge = value; }`, "try judge.check(from, to) {} catch {}"),
	Check: onTokens(checkTransferHook),
}

func checkTransferHook(p pass) {
	for _, hook := range p.Hooks() {
		effect := rules.Note{At: hook.Site.OutsideLibraries(), Message: "it is called here, and can make the transfer fail"}
		if len(hook.Controls) > 0 {
			p.claim(claim{controls: hook.Controls, can: "replace a contract that each transfer depends on", severity: finding.Medium, effect: effect})
			continue
		}
		report := rules.Report{At: effect.At, Severity: finding.Medium, Message: "Each transfer depends on another contract, whose code is not part of the token"}
		if hook.Hidden {
			report.Severity, report.Message = finding.High, report.Message+" and whose address no function shows"
		}
		p.Report(report)
	}
}
