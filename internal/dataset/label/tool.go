package label

import (
	"fmt"
	"strings"
)

// Tool is an analyser that can vote, named as in the columns of Tool_Results.
type Tool string

// The tools.
const (
	MAIAN     Tool = "MAIAN"
	Mythril   Tool = "Mythril"
	Semgrep   Tool = "Semgrep"
	Slither   Tool = "Slither"
	Solhint   Tool = "Solhint"
	VeriSmart Tool = "VeriSmart"
	Aderyn    Tool = "Aderyn"
	Assay     Tool = "assay"
)

// Tools returns every tool: DIVE's six in its order, then the others.
func Tools() []Tool {
	return []Tool{MAIAN, Mythril, Semgrep, Slither, Solhint, VeriSmart, Aderyn, Assay}
}

// UnmarshalText reads a tool's name in any letter case.
func (t *Tool) UnmarshalText(text []byte) error {
	var names []string
	for _, tool := range Tools() {
		if strings.EqualFold(string(tool), strings.TrimSpace(string(text))) {
			*t = tool
			return nil
		}
		names = append(names, strings.ToLower(string(tool)))
	}
	return fmt.Errorf("unknown tool %q: use one of %s", text, strings.Join(names, ", "))
}
