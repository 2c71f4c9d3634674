package assay

import (
	"context"
	"errors"

	"github.com/assay-scan/assay/internal/chain"
)

// addressWorkers is how many addresses are scanned at once even on few cores, as each mostly waits for replies.
const addressWorkers = 8

// scanAddress returns one result for all the code that runs at an address.
func (s *Scanner) scanAddress(ctx context.Context, target chain.Target, workers int) Result {
	target, err := s.chains.Place(ctx, target)
	var result Result
	if err == nil {
		result, err = s.judgeAddress(ctx, target, workers)
	}
	if err != nil {
		return failed(target.String(), err)
	}
	return result
}

func (s *Scanner) judgeAddress(ctx context.Context, target chain.Target, workers int) (Result, error) {
	state, err := s.chains.State(ctx, target.Network)
	if err != nil {
		return Result{}, err
	}
	found, err := state.Follow(ctx, target.Address)
	if err != nil {
		return Result{}, err
	}
	deployment := &Deployment{
		Chain: target.Network.Name, ChainID: target.Network.ID, Address: target.Address.String(), Block: state.Block,
		Code: []Code{}, Proxies: found.Proxies,
	}
	var results []Result
	for _, contract := range found.Contracts {
		at := chain.Target{Network: target.Network, Address: contract.Address}
		code := Code{Address: contract.Address.String()}
		source, err := s.chains.Source(ctx, at, contract.Code)
		var result Result
		if none, ok := errors.AsType[*chain.NoSourceError](err); ok {
			result = failed(at.String(), none)
		} else if err != nil {
			return Result{}, err
		} else if result, err = s.scanBundle(at.String(), source.Bundle, workers); err != nil {
			return Result{}, err
		} else {
			code.Contract, code.VerifiedBy = source.Contract, source.VerifiedBy
		}
		results, deployment.Code = append(results, result), append(deployment.Code, code)
	}
	result := merge(target.String(), results)
	result.Deployment = deployment
	for _, gap := range found.Gaps {
		markPartial(&result, Diagnostic{File: result.File, Message: gap})
	}
	return result, nil
}
