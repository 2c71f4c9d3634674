package features

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// sourceMetrics are sums over all of a contract's files.
type sourceMetrics struct {
	lines, shortLines, codeLines, commentLines int
	complexity                                 int
	contracts                                  [syntax.Library + 1]int
	visibilities                               [syntax.Private + 1]int
	mutabilities                               [syntax.Immutable + 1]int
	variables, publicVariables                 int
	experimental                               []string

	assembly, destroys, sendsEther, lowLevel, delegates, hashes, recovers, creates, tries, unchecked bool
}

func sourceFeatures() []Feature {
	type m = sourceMetrics
	contracts := func(name, definition string, kind syntax.ContractKind) from[m] {
		return count(name, definition, func(m *m) int { return m.contracts[kind] })
	}
	visible := func(name, definition string, visibility syntax.Visibility) from[m] {
		return count(name, definition, func(m *m) int { return m.visibilities[visibility] })
	}
	mutable := func(name, definition string, mutability syntax.Mutability) from[m] {
		return count(name, definition, func(m *m) int { return m.mutabilities[mutability] })
	}
	return group(groupSource, func(s *subject) *m { return s.source() }, []from[m]{
		count("Logic Contracts", "Contracts, abstract contracts and libraries.", func(m *m) int {
			return m.contracts[syntax.PlainContract] + m.contracts[syntax.AbstractContract] + m.contracts[syntax.Library]
		}),
		contracts("Interfaces", "Interfaces.", syntax.Interface),
		count("Lines", "Lines, of any kind.", func(m *m) int { return m.lines }),
		count("nLines", "Lines, when each header that starts with the word function is put on one.", func(m *m) int { return m.shortLines }),
		count("nSLOC", "Those of nLines that hold code.", func(m *m) int { return m.codeLines }),
		count("Comment Lines", "Lines that hold any part of a comment.", func(m *m) int { return m.commentLines }),
		count("Complex. Score", "A weighted count. 1: a contract, state variable, if, while, ternary, modifier use or call. "+
			"2: a base, a function marked public or external, an assembly block, and an if, for, case or call in assembly. 3: a payable function. 5: a for. 10: a new. "+
			"A state variable's initial value counts twice.",
			func(m *m) int { return m.complexity }),
		contracts("Contracts", "Contracts that are not marked abstract.", syntax.PlainContract),
		contracts("Libraries", "Libraries.", syntax.Library),
		contracts("Abstract", "Contracts that are marked abstract.", syntax.AbstractContract),
		count("Public Functions", "Public and external functions, those public by default included. Here and below, constructors, fallbacks and interfaces' functions count, and getters do not.",
			func(m *m) int { return m.visibilities[syntax.Public] + m.visibilities[syntax.External] }),
		mutable("Payable Functions", "Payable functions.", syntax.Payable),
		visible("External Functions", "External functions.", syntax.External),
		visible("Internal Functions", "Functions marked internal.", syntax.Internal),
		visible("Private Functions", "Private functions.", syntax.Private),
		mutable("Pure Functions", "Pure functions.", syntax.Pure),
		mutable("View Functions", "Functions marked view or constant.", syntax.View),
		count("StateVariablesTotal", "State variables, constant and immutable ones included.", func(m *m) int { return m.variables }),
		count("PublicStateVariables", "Public state variables.", func(m *m) int { return m.publicVariables }),
		category("Experimental Features", "What pragma experimental turns on, sorted and joined by semicolons, or none.", func(m *m) string {
			return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(m.experimental))), ";"), "none")
		}),
		truth("Can Receive Funds", "Whether any function is payable.", func(m *m) bool { return m.mutabilities[syntax.Payable] > 0 }),
		truth("Uses Assembly", "Whether there is inline assembly.", func(m *m) bool { return m.assembly }),
		truth("Has Destroyable Contracts", "Whether selfdestruct or suicide is called. Here and below, assembly counts too.", func(m *m) bool { return m.destroys }),
		truth("Transfers ETH", "Whether a call is given a value, or transfer or send is called on something with one argument.", func(m *m) bool { return m.sendsEther }),
		truth("Low-Level Calls", "Whether call, delegatecall, staticcall or callcode is used.", func(m *m) bool { return m.lowLevel }),
		truth("DelegateCall", "Whether delegatecall is used.", func(m *m) bool { return m.delegates }),
		truth("Uses Hash Functions", "Whether keccak256, sha3, sha256 or ripemd160 is called.", func(m *m) bool { return m.hashes }),
		truth("ECRecover", "Whether ecrecover is called.", func(m *m) bool { return m.recovers }),
		truth("New/Create/Create2", "Whether a contract is made by new, create or create2.", func(m *m) bool { return m.creates }),
		truth("TryCatch", "Whether there is a try statement.", func(m *m) bool { return m.tries }),
		truth("Unchecked", "Whether there is an unchecked block.", func(m *m) bool { return m.unchecked }),
	})
}

func (s *subject) measureSource() *sourceMetrics {
	if len(s.files()) == 0 {
		return nil
	}
	if mistake := s.syntaxError(); mistake != "" { // counts of what was left would pass for the whole
		s.problem("no source metrics: %s", mistake)
		return nil
	}
	metrics := &sourceMetrics{}
	for _, file := range s.files() {
		walk := walker{sourceMetrics: metrics, text: file.Tree.Source.Text}
		walk.file(file.Tree)
		metrics.readTokens(walk.text, walk.headers)
	}
	if metrics.codeLines == 0 {
		s.problem("no source metrics: the sources hold no code")
		return nil
	}
	return metrics
}
