package chain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (s *service) isPublic() bool { return slices.Contains(publicURLs, s.base.String()) }

// Services says in words which services a client uses, with no URL or key, so that two processes can check that they agree.
func (c *Client) Services() string {
	var names []string
	for _, e := range c.explorers {
		if e.isPublic() {
			names = append(names, e.name)
		} else {
			names = append(names, e.name+" at a URL of its own")
		}
	}
	if len(c.own) > 0 {
		names = append(names, "a node of its own")
	}
	return strings.Join(names, ", ")
}

// CheckServices says why a worker with this client would not do as the process that has those Services.
func (c *Client) CheckServices(wanted string) error {
	if has := c.Services(); has != wanted {
		return fmt.Errorf("a worker uses %s, where the task was planned with %s: give every worker the same keys and URLs", has, wanted)
	}
	return nil
}

// Outage returns why some service is being left alone, such as a refused key or a spent quota, or nil if none is.
// After it, a failure says nothing about the address that was asked for.
func (c *Client) Outage() error {
	var faults []error
	for _, e := range c.explorers {
		faults = append(faults, e.standingFault())
	}
	for _, node := range c.own {
		faults = append(faults, node.standingFault())
	}
	for _, node := range c.public.Range {
		faults = append(faults, node.(*service).standingFault())
	}
	return cmp.Or(faults...)
}
