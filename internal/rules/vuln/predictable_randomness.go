package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var predictableRandomness = &rules.Rule{
	ID:       "predictable-randomness",
	Title:    "Block data is used as dice",
	Kind:     finding.Vulnerability,
	Category: rules.BadRandomness,
	Severity: finding.High,
	SWC:      []int{120},
	CWE:      []int{330},
	Why: "The time, the block's number, recent block hashes and prevrandao are the same for every contract in a transaction. A " +
		"caller's contract can work out the same number first and play only when it wins, and a block's maker can choose among " +
		"outcomes. It is reported only where a payout or stored state depends on it.",
	Fix: "Take the number from a verifiable source such as a VRF, or from secrets that were committed to before the stakes were " +
		"placed.",
	Bad: `pragma solidity ^0.8.0;

contract Coin {
    function flip() external payable {
        require(msg.value == 1 ether);
        if (uint256(keccak256(abi.encode(block.timestamp, block.prevrandao))) % 2 == 0) {
            payable(msg.sender).transfer(2 ether);
        }
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Coin {
    address immutable oracle = msg.sender;
    address payable player;

    function flip() external payable {
        require(msg.value == 1 ether && player == address(0));
        player = payable(msg.sender);
    }

    function settle(uint256 random) external {
        require(msg.sender == oracle);
        if (random % 2 == 0) player.send(2 ether);
        delete player;
    }
}`,
	Check: checkPredictableRandomness,
}

func checkPredictableRandomness(p *rules.Pass) {
	var found tally
	for _, roll := range p.Rolls() {
		source := blockDataNames[p.RollSource(roll).Op]
		report := rules.Report{Severity: finding.Medium}
		if payout := p.DecidedPayout(roll.Value, roll, true); payout != nil && rewardsUser(p, payout) {
			report.Severity, report.Related = finding.High, []rules.Note{evidence(payout, "it decides this payout")}
			report.Message = fmt.Sprintf("A payout in %s depends on a number drawn from %s, which a caller or the block's maker can foresee", entryLabel(roll), source)
		} else if roll.Kind == ir.Write {
			report.Message = fmt.Sprintf("%v is drawn from %s and stored, where anyone can read it", roll.Place.Var, source)
		} else if use := p.FirstUse(roll.Value, roll, actsOnState); use != nil {
			if use.Kind == ir.Branch && use.Value.Data&ir.FromBalance != 0 { // jitter in how much of its own ether the contract spends
				continue
			}
			report.Related = []rules.Note{evidence(use, "it decides this")}
			report.Message = fmt.Sprintf("What %s does depends on a number drawn from %s, which a caller or the block's maker can foresee", entryLabel(roll), source)
		} else {
			continue
		}
		if !p.Exposed(roll) {
			if roll.Kind == ir.Compute && roll.X.Data&ir.FromInput != 0 { // block data only stirs a number that an oracle supplies
				continue
			}
			report.Severity--
		}
		report.Related = append(report.Related, rules.Note{At: roll.Site, Message: "it is drawn here"})
		found.addUnder(roll.Entry(), roll, report)
	}
	found.report(p)
}

// rewardsUser tells a prize from a fee or a trade that merely comes after the roll.
func rewardsUser(p *rules.Pass, payout *ir.Op) bool {
	payment, pays := facts.PaymentOf(payout)
	return !pays || p.OutsiderPicks(payment.To, payout) || payment.To.Any&(ir.FromBlockData|ir.FromHash) != 0
}

func actsOnState(op *ir.Op) bool {
	return !op.Entry().ReadOnly && (op.Kind == ir.Write || op.Kind == ir.Branch || op.Kind == ir.Invoke && op.Call.Kind == ir.Plain)
}

var blockDataNames = map[ir.Opcode]string{
	ir.Timestamp: "the time", ir.BlockNumber: "the block number", ir.BlockHash: "a block hash", ir.PrevRandao: "prevrandao (difficulty)",
	ir.Coinbase: "the block's beneficiary", ir.GasLimit: "the block's gas limit", ir.BaseFee: "the base fee",
}
