package chain

import (
	"errors"
	"net/url"
	"strings"
)

const (
	redacted = "[redacted]"
	// shortestSecret keeps parts of a URL such as "v2" or "rpc" from being struck out of every message.
	shortestSecret = 8
	longestMessage = 300
)

// serviceError is a failure as it may be shown. It does not unwrap, so the raw text cannot be reached.
type serviceError struct {
	message string
	cause   error
}

func (e serviceError) Error() string { return e.message }

func (e serviceError) Is(target error) bool { return errors.Is(e.cause, target) }

// describe names the service in an error, and strikes out whatever could be a key:
// providers put theirs in any part of a URL, and echo it in their errors.
func (s *service) describe(err error) error {
	password, _ := s.base.User.Password()
	secrets := append(strings.Split(s.base.Path, "/"), s.base.User.Username(), password)
	for _, values := range s.base.Query() {
		secrets = append(secrets, values...)
	}
	text := err.Error()
	for _, secret := range append(secrets, s.key) {
		if len(secret) >= shortestSecret || secret == s.key && secret != "" {
			text = strings.NewReplacer(secret, redacted, url.QueryEscape(secret), redacted).Replace(text)
		}
	}
	if len(text) > longestMessage {
		text = strings.ToValidUTF8(text[:longestMessage], "") + "…"
	}
	return serviceError{s.name + " " + text, err}
}
