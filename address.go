package assay

import (
	"context"
	"errors"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/chain"
)

// addressWorkers is how many addresses are scanned at once even on few cores, as each mostly waits for replies.
const addressWorkers = 8

// scanAddress returns one result for all the code that runs at an address.
func (s *Scanner) scanAddress(ctx context.Context, target chain.Target) Result {
	target, err := s.chains.Place(ctx, target)
	var result Result
	if err == nil {
		result, err = s.judgeAddress(ctx, target)
	}
	if err != nil {
		return failed(target.String(), err)
	}
	return result
}

func (s *Scanner) judgeAddress(ctx context.Context, target chain.Target) (Result, error) {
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
	storage := state.Slots(ctx, target.Address)
	var results []Result
	for _, contract := range found.Contracts {
		result, code, err := s.judgeCode(ctx, chain.Target{Network: target.Network, Address: contract.Address}, contract.Code, storage.Read)
		if err != nil {
			return Result{}, err
		}
		results, deployment.Code = append(results, result), append(deployment.Code, code)
	}
	if storage.Err != nil {
		found.Gaps = append(found.Gaps, "some present values are not known: "+storage.Err.Error())
	}
	result := merge(target.String(), results)
	result.Deployment = deployment
	for _, gap := range found.Gaps {
		markPartial(&result, Diagnostic{File: result.File, Message: gap})
	}
	return result, nil
}

// judgeCode judges one of the contracts that run at an address, from its source if that is to be had.
func (s *Scanner) judgeCode(ctx context.Context, at chain.Target, bytecode []byte, storage storageReader) (Result, Code, error) {
	code := Code{Address: at.Address.String()}
	if !s.bytecode {
		source, err := s.chains.Source(ctx, at, bytecode)
		if err == nil {
			code.Contract, code.VerifiedBy = source.Contract, source.VerifiedBy
			result, err := s.scanBundle(ctx, at.String(), source.Bundle, storage, 1)
			return result, code, err
		}
		none, unverified := errors.AsType[*chain.NoSourceError](err)
		if !unverified {
			return Result{}, code, err
		}
		code.NoSource = none.Error()
	}
	return analysis.Bytecode(at.String(), bytecode, s.rules, analysis.Deployment{Storage: storage}), code, nil
}

type storageReader = func(slot *uint256.Int) (word *uint256.Int, ok bool)
