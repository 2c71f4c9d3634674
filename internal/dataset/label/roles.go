package label

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/project"
)

const rolesVersion = 1

// Roles says which part each tool plays in power-based voting.
type Roles struct {
	Version int `json:"version"`
	// Tools are those that were measured. One that is on no panel of a category is excluded from it.
	Tools  []Tool             `json:"tools"`
	Panels map[Category]Panel `json:"panels"`
	// Measures are what the roles came from. Voting does not read them.
	Measures []Measure `json:"measures,omitempty"`
}

// PublishedRoles returns the roles that the authors of MultiTagging found for six tools, and that DIVE uses.
func PublishedRoles() *Roles {
	usual := []Tool{Mythril, Slither, Solhint}
	six := []Tool{MAIAN, Mythril, Semgrep, Slither, Solhint, VeriSmart}
	return &Roles{Version: rolesVersion, Tools: six, Panels: map[Category]Panel{
		Reentrancy:            {AtLeastOne: usual, Inverters: map[Tool]Tool{Slither: Semgrep}},
		AccessControl:         {AtLeastOne: six},
		Arithmetic:            {AtLeastOne: []Tool{Mythril, Slither, VeriSmart}},
		UncheckedReturnValues: {AtLeastOne: usual},
		DoS:                   {AtLeastOne: usual, Inverters: map[Tool]Tool{Slither: MAIAN}},
		BadRandomness:         {AtLeastOne: usual, Inverters: map[Tool]Tool{Slither: Semgrep, Solhint: Semgrep}},
		FrontRunning:          {AtLeastOne: []Tool{Mythril}},
		TimeManipulation:      {Majority: usual},
	}}
}

// ReadRoles reads what [Roles.Write] wrote, less the measures, which no manifest or job needs to carry.
func ReadRoles(path string) (*Roles, error) {
	text, err := project.ReadFile(path)
	var roles *Roles
	if err == nil {
		roles, err = decodeRoles(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the roles in %s: %w", path, project.Cause(err))
	}
	return roles, nil
}

func decodeRoles(text string) (*Roles, error) {
	var head struct{ Version int } // first, as a newer file may fit nothing else
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, fmt.Errorf("%w: %w", errNotRoles, err)
	}
	roles := &Roles{Version: head.Version}
	if head.Version == rolesVersion {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(roles); err != nil {
			return nil, err
		}
	}
	roles.Measures = nil
	return roles, roles.check()
}

var errNotRoles = errors.New(`not a file that "assay dataset calibrate" wrote`)

func (r *Roles) check() error {
	switch {
	case r.Version > rolesVersion:
		return fmt.Errorf("they have format version %d, and this assay reads version %d: upgrade it", r.Version, rolesVersion)
	case r.Version != rolesVersion || len(r.Panels) == 0:
		return errNotRoles
	case slices.Contains(r.Tools, ""):
		return errors.New("one of the tools has no name")
	}
	for category := range categoryCount {
		panel := r.Panels[category]
		voters := slices.Concat(panel.AtLeastOne, panel.Majority)
		for index, tool := range slices.Concat(voters, slices.Sorted(maps.Values(panel.Inverters))) {
			if !slices.Contains(r.Tools, tool) {
				return fmt.Errorf("%s: %s is not among the tools", category, tool)
			}
			if slices.Contains(voters[:min(index, len(voters))], tool) {
				return fmt.Errorf("%s: %s has two roles", category, tool)
			}
		}
	}
	return nil
}

// Write writes the roles as JSON.
func (r *Roles) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// panelsFor refuses a tool that the roles know nothing of, whose votes would be lost in silence.
func (r *Roles) panelsFor(tools []Tool) (all panels, err error) {
	if err := r.check(); err != nil {
		return all, fmt.Errorf("the roles: %w", err)
	}
	for _, tool := range tools {
		if !slices.Contains(r.Tools, tool) {
			return all, fmt.Errorf(`the roles for power-based voting give %s no part: leave it out, or make roles with "assay dataset calibrate"`, tool)
		}
	}
	for category := range categoryCount {
		all[category] = r.Panels[category]
	}
	return all, nil
}
