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

func askEtherscan(target Target) request {
	query := sourceQuery(target)
	query.Set("chainid", strconv.FormatUint(target.Network.ID, 10))
	return request{query: query}
}

func askBlockscout(target Target) request {
	return request{path: fmt.Sprintf("%d/api", target.Network.ID), query: sourceQuery(target), bearer: true}
}

// Source returns the verified Solidity of the code at a target. Where there is none to be had, the error
// is a *NoSourceError; any other means that a service that may have it could not be asked.
func (c *Client) Source(ctx context.Context, target Target, code []byte) (*Source, error) {
	explorers := c.explorers
	if target.Network.ID == localID { // a developer's addresses are nobody else's business
		explorers = slices.DeleteFunc(slices.Clone(explorers), func(e explorer) bool { return slices.Contains(publicURLs, e.base.String()) })
	}
	for _, e := range explorers {
		if sources := c.cache.load(e.base, target, code); sources != nil {
			return &Source{sources, e.name}, nil
		}
	}
	none := &NoSourceError{}
	var failure error
	for _, e := range explorers {
		sources, err := e.source(ctx, target)
		switch {
		case err == nil:
			sources.Proxy, sources.Implementation = false, "" // that can change, and the chain knows best
			c.cache.store(e.base, target, code, sources)
			return &Source{sources, e.name}, nil
		case errors.Is(err, errOtherLanguage):
			return nil, &NoSourceError{Reasons: []string{err.Error()}}
		case errors.Is(err, errNoSource), errors.Is(err, errNotServed):
			none.Reasons = append(none.Reasons, err.Error())
		case failure == nil || errors.Is(err, ErrKeyRefused):
			failure = err
		}
	}
	if failure != nil {
		return nil, failure
	}
	return nil, none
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

func (e explorer) source(ctx context.Context, target Target) (sources *bundle.Bundle, err error) {
	err = e.call(ctx, e.ask(target), func(status int, body []byte) (err error) {
		if !json.Valid(body) {
			return unreadable(status)
		}
		sources, err = bundle.Decode(string(body))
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
	return sources, err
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
