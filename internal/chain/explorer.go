package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay-scan/assay/internal/solidity/bundle"
)

// Source is a contract's verified source.
type Source struct {
	*bundle.Bundle
	VerifiedBy string
}

// explorer is a service with verified source, and the way to ask it.
type explorer struct {
	*service
	ask func(Target) request
}

func askSourcify(target Target) request {
	return request{
		path:  fmt.Sprintf("v2/contract/%d/%s", target.Network.ID, target.Address),
		query: url.Values{"fields": {"sources,compilation"}},
	}
}

func sourceQuery(target Target) url.Values {
	return url.Values{"module": {"contract"}, "action": {"getsourcecode"}, "address": {target.Address.String()}}
}

func askEtherscan(target Target) request { return ofEtherscan(target.Network, sourceQuery(target)) }

func askBlockscout(target Target) request { return ofBlockscout(target.Network, sourceQuery(target)) }

func ofEtherscan(network Network, query url.Values) request {
	query.Set("chainid", strconv.FormatUint(network.ID, 10))
	return request{query: query}
}

func ofBlockscout(network Network, query url.Values) request {
	return request{path: fmt.Sprintf("%d/api", network.ID), query: query, bearer: true}
}

// Source returns the verified Solidity of the code at a target. Where there is none to be had, the error
// is a *NoSourceError; any other means that a service that may have it could not be asked.
func (c *Client) Source(ctx context.Context, target Target, code []byte) (*Source, error) {
	explorers := c.explorersFor(target.Network)
	for _, e := range explorers {
		if sources := c.cache.load(e.base, target, code); sources != nil {
			return &Source{sources, e.name}, nil
		}
	}
	var found *Source
	err := askInTurn(explorers, func(e explorer) error {
		_, sources, err := e.source(ctx, e.ask(target))
		if err == nil {
			sources.Proxy, sources.Implementation = false, "" // that can change, and the chain knows best
			c.cache.store(e.base, target, code, sources)
			found = &Source{sources, e.name}
		}
		return err
	})
	return found, err
}

// Verification returns an explorer's whole reply on a verified contract, in any language: its source, ABI and
// compiler's settings. Etherscan comes first, as only it tells all of DIVE's fields. Errors are as for Source.
func (c *Client) Verification(ctx context.Context, target Target) (reply string, err error) {
	explorers := c.explorersFor(target.Network)
	if len(explorers) > 0 && explorers[0].service == c.explorers[0].service {
		explorers = append(explorers[1:], explorers[0]) // Sourcify
	}
	err = askInTurn(explorers, func(e explorer) (err error) {
		req := e.ask(target)
		if req.query.Has("fields") {
			req.query.Set("fields", "sources,compilation,abi,deployment,creationBytecode,proxyResolution")
		}
		if reply, _, err = e.source(ctx, req); errors.Is(err, errOtherLanguage) {
			return nil
		}
		return err
	})
	return reply, err
}

// explorersFor leaves out the public ones for a local chain: a developer's addresses are nobody else's business.
func (c *Client) explorersFor(network Network) []explorer {
	return slices.DeleteFunc(slices.Clone(c.explorers), func(e explorer) bool { return network.ID == localID && e.isPublic() })
}

// askInTurn stops at the first explorer that has the source.
func askInTurn(explorers []explorer, ask func(explorer) error) error {
	none := &NoSourceError{}
	var failure error
	for _, e := range explorers {
		switch err := ask(e); {
		case err == nil:
			return nil
		case errors.Is(err, errOtherLanguage):
			return &NoSourceError{Reasons: []string{err.Error()}}
		case errors.Is(err, errNoSource), errors.Is(err, errNotServed):
			none.Reasons = append(none.Reasons, err.Error())
		case failure == nil || errors.Is(err, ErrKeyRefused):
			failure = err
		}
	}
	if failure != nil {
		return failure
	}
	return none
}

// NoSourceError says why there is no Solidity for an address, in a sentence for each service asked.
type NoSourceError struct{ Reasons []string }

func (e *NoSourceError) Error() string {
	if len(e.Reasons) == 0 {
		return "no explorer knows this chain"
	}
	return strings.Join(e.Reasons, "; ")
}

var (
	errNoSource      = errors.New("has no verified source")
	errOtherLanguage = errors.New("has its source in")
)

func (e explorer) source(ctx context.Context, req request) (reply string, sources *bundle.Bundle, err error) {
	err = e.call(ctx, req, func(status int, body []byte) (err error) {
		if !json.Valid(body) {
			return unreadable(status)
		}
		reply = string(body)
		sources, err = bundle.Decode(reply)
		if refusal, ok := errors.AsType[bundle.ServiceError](err); ok {
			return classify(refusal.Code + " " + refusal.Message)
		}
		if other, ok := errors.AsType[bundle.LanguageError](err); ok {
			return fmt.Errorf("%w %s", errOtherLanguage, other.Language)
		}
		switch {
		case errors.Is(err, bundle.ErrUnverified):
			return errNoSource
		case errors.Is(err, bundle.ErrUnknown):
			return unreadable(status)
		case err != nil:
			return fmt.Errorf("sent source that cannot be read: %w", err)
		}
		return nil
	})
	return reply, sources, err
}

// classify reads the text of an error, as these services have no codes. The order matters:
// "Max rate limit reached, please use API Key" is not about the key.
func classify(message string) error {
	message = strings.TrimSpace(message)
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
	}
	switch {
	case has("api limit reached", "daily", "out of credits"):
		return transientError{message, 24 * time.Hour}
	case has("rate limit", "rate-limit", "too many requests", "limit exceeded", "temporarily unavailable", "timeout", "too busy",
		"header not found", "unknown block"): // the last two from a node behind the one that told the block
		return transientError{reason: message}
	case has("not supported for this chain", "unsupported chain", "unsupported_chain", "network not supported"):
		return fmt.Errorf("%w: %s", errNotServed, message)
	case has("api key", "apikey", "unauthorized"):
		return fmt.Errorf("%w: %s", ErrKeyRefused, message)
	}
	return fmt.Errorf("answered with an error: %s", message)
}
