package chain

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Target is an address, on a chain if the user said which.
type Target struct {
	Network Network // zero if not given
	Address Address
	// UnknownHost is set for a link whose site does not tell the chain.
	UnknownHost string
}

// String writes the target as ParseTarget reads it.
func (t Target) String() string {
	if t.Network.ID == 0 {
		return t.Address.String()
	}
	return t.Network.Name + ":" + t.Address.String()
}

// LooksLikeTarget reports whether text was meant as an address or a link, even a faulty one, and not as a path.
func LooksLikeTarget(text string) bool {
	text = strings.TrimSpace(text)
	if link := parseLink(text); link != nil {
		return true
	}
	return looksLikeAddress(text[strings.LastIndexByte(text, ':')+1:])
}

func looksLikeAddress(text string) bool {
	return hasHexPrefix(text) && !strings.ContainsAny(text, `./\`)
}

// ParseTarget reads 0x…, chain:0x…, CAIP-10's eip155:ID:0x…, or a link to an explorer, which is never opened.
func ParseTarget(text string) (target Target, err error) {
	text = strings.TrimSpace(text)
	if link := parseLink(text); link != nil {
		return targetOfLink(link)
	}
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		if target.Network, err = ParseNetwork(strings.TrimPrefix(text[:colon], "eip155:")); err != nil {
			return Target{}, err
		}
		text = text[colon+1:]
	}
	target.Address, err = ParseAddress(text)
	return target, err
}

// Redact returns a faulty target as it may be shown. A link keeps only its host: it may be a node's, with a key in it.
func Redact(text string) string {
	if link := parseLink(strings.TrimSpace(text)); link != nil {
		return link.Host + "/…"
	}
	return text
}

// parseLink takes a link with no scheme only from a known explorer, as any other may be a path.
func parseLink(text string) *url.URL {
	if host, _, found := strings.Cut(text, "/"); found && !strings.Contains(text, "://") {
		if _, known := networkOfHost(host); known {
			text = "https://" + text
		}
	}
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		return nil
	}
	link, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return &url.URL{}
	}
	return link
}

func networkOfHost(host string) (Network, bool) {
	host = strings.TrimPrefix(strings.ToLower(host), "www.")
	return findNetwork(func(n Network) bool { return slices.Contains(n.Explorers, host) })
}

func targetOfLink(link *url.URL) (target Target, err error) {
	segments := strings.Split(strings.Trim(link.Path, "/"), "/")
	at := slices.IndexFunc(segments, hasHexPrefix)
	if at < 0 || slices.Contains(segments[:at], "tx") || slices.Contains(segments[:at], "block") {
		return Target{}, errors.New("this link names no address: use the link of the contract's or the token's page")
	}
	if target.Address, err = ParseAddress(segments[at]); err != nil {
		return Target{}, err
	}
	network, known := networkOfHost(link.Hostname())
	switch {
	case known:
		target.Network = network
	case link.Hostname() == "repo.sourcify.dev" && at > 0:
		target.Network, err = ParseNetwork(segments[at-1])
	default:
		target.UnknownHost = link.Hostname()
	}
	return target, err
}

func errUnknownHost(host string) error {
	return fmt.Errorf("unknown chain: a link to %s does not tell it, so name it with --chain", host)
}
