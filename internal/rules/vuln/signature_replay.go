package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var signatureReplay = &rules.Rule{
	ID: "signature-replay", Title: "A signature can be used again",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{117, 121}, CWE: []int{294, 347},
	Why: "Signatures are public once they are used. Unless the function records that, and the signed message names the request, this " +
		"contract and this chain, anyone can submit one again. A record that is kept under the signature itself is no help with " +
		"`ecrecover`, since every signature has a valid twin.",
	Fix: "Sign an EIP-712 message that has every argument, a nonce, the contract and the chain, and use the nonce up.",
	Bad: `contract Payer {
    address signer = msg.sender;
    uint nonce;
    function pay(address payable to, uint amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(to, amount)), v, r, s) == signer);
        to.transfer(amount);
    }
}`,
	Good: `contract Payer {
    address signer = msg.sender;
    uint nonce;
    function pay(address payable to, uint amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(to, amount, nonce++, address(this), block.chainid)), v, r, s) == signer);
        to.transfer(amount);
    }
}`,
	Check: func(p *rules.Pass) {
		for _, r := range p.Recoveries() {
			entry := r.Use.Entry()
			gain := slices.IndexFunc(entry.Ops, func(op *ir.Op) bool {
				return op.Kind == ir.Write && facts.Increase(op) != nil || facts.Gravity(op) >= facts.CallsOut
			})
			if gain < 0 || r.Verdict == nil || r.Digest.Any&ir.FromUnknown != 0 || isInsidersOnly(p, r) {
				continue
			}
			report := rules.Report{At: r.Verdict.Site.OutsideLibraries(), Related: []rules.Note{{At: entry.Ops[gain].Site.OutsideLibraries(), Message: "the signature allows this"}}}
			spent := p.Spent(r)
			switch {
			case facts.Supplied(r.Digest) && !isExpected(p, r):
				report.Message = fmt.Sprintf("The caller of %s supplies the signed hash, so any signature that the signer ever made will do", entryLabel(r.Use))
				if slices.ContainsFunc(spent, func(write *ir.Op) bool {
					return write.Place.HasKey(func(key *ir.Value) bool { return key == r.Digest })
				}) {
					report.Severity = finding.Low // it serves as a ticket, good for one use
				}
			case len(spent) == 0 && !delegatesRecord(entry):
				if report.Severity = finding.Medium; p.Stake(entry).Gives() {
					report.Severity = finding.Low // each use is paid for
				}
				report.Message = fmt.Sprintf("%s keeps no record that a signature was used, so it can be submitted again and again", entryLabel(r.Use))
			case len(spent) > 0 && isMalleable(p, r, spent):
				report.Severity = finding.Medium
				report.Message = fmt.Sprintf("%s records the signature itself as used, so its twin with the other s passes a second time", entryLabel(r.Use))
			case !facts.Supplied(r.Digest) && !namesDomain(p, r.Digest):
				report.Severity = finding.Low
				report.Message = fmt.Sprintf("The message that %s checks names neither this contract nor this chain, so its signature is valid on every other deployment", entryLabel(r.Use))
			default:
				continue
			}
			if entry.Incomplete {
				report.Confidence = finding.Low
			}
			p.Report(report)
		}
	},
}

func isInsidersOnly(p *rules.Pass, r facts.Recovery) bool {
	access := p.Access(r.Use)
	return access.Who == facts.Nobody || access.Who.Privileged() &&
		!slices.ContainsFunc(access.Authorities, func(a facts.Authority) bool { return a.Via&ir.FromSigner != 0 })
}

// isExpected reports whether a supplied hash is compared with another, or looked up in a record that the function does not itself keep.
func isExpected(p *rules.Pass, r facts.Recovery) bool {
	entry := r.Use.Entry()
	isDigest := func(key *ir.Value) bool { return key == r.Digest }
	return facts.IsTested(entry, func(atom *ir.Value) bool {
		return atom.Op == ir.Equal && atom.Other(r.Digest) != nil || p.Find(atom, ir.FromStorage, func(v *ir.Value) bool {
			return v.Op == ir.Load && v.HasKey(isDigest) && facts.FinalValue(entry, v.X) == nil
		}) != nil
	})
}

// delegatesRecord reports whether another contract is told something that it may refuse to hear twice, such as a token's number.
func delegatesRecord(entry *ir.Entry) bool {
	return slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		if op.Kind != ir.Invoke {
			return op.Kind == ir.Opaque
		}
		_, pays := facts.OutflowOf(op)
		return facts.Gravity(op) > 0 && !pays && op.Call.HasSelector
	})
}

func isMalleable(p *rules.Pass, r facts.Recovery, spent []*ir.Op) bool {
	if facts.IsTested(r.Use.Entry(), func(atom *ir.Value) bool { return atom.Op == ir.Less && atom.Other(r.S) != nil }) {
		return false
	}
	signature := p.FindData(r.S, ir.FromInput, func(v *ir.Value) bool { return v.Op == ir.Param })
	return signature != nil && !p.Contains(r.Digest, signature) && !slices.ContainsFunc(spent, func(write *ir.Op) bool {
		return !write.Place.HasKey(func(key *ir.Value) bool {
			return key.Data&ir.FromSigner == 0 && key.Op != ir.Load && p.Contains(key, signature)
		})
	})
}

// namesDomain takes any stored or fetched word for a domain separator.
func namesDomain(p *rules.Pass, digest *ir.Value) bool {
	return digest.Any&(ir.FromSelf|ir.FromChainID) != 0 || p.Find(digest, ir.FromAnything, func(v *ir.Value) bool {
		isTyped := v.Op == ir.Text && p.TextOf(v) == "\x19\x01" // EIP-712, whose domain comes next
		isRawMessage := v.Op == ir.Hash && facts.Supplied(v.X) && v == digest
		return isTyped || isRawMessage || v.Op == ir.Load && v.Var.Depth == 0 && v.Var.Shape != ir.Number || v.Op == ir.Result ||
			v.Op == ir.Get && v.X.Op == ir.CallData
	}) != nil
}
