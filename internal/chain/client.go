package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The public services.
const (
	SourcifyURL   = "https://sourcify.dev/server"
	EtherscanURL  = "https://api.etherscan.io/v2/api"
	BlockscoutURL = "https://api.blockscout.com"
)

var publicURLs = []string{SourcifyURL, EtherscanURL, BlockscoutURL}

// Calls a second. Etherscan's and Blockscout's are their free plans'; the others state none, so these are modest.
const (
	etherscanRate  = 3
	blockscoutRate = 5
	sourcifyRate   = 5
	publicNodeRate = 10
)

// Options says where to find contracts. The zero value uses Sourcify and public nodes, with no key and no cache.
type Options struct {
	// Chain, a name or an ID, is that of an address that names none. The default is that of RPC, or else Ethereum.
	Chain string
	// RPC holds the URLs of JSON-RPC nodes, each as URL or chain=URL. Where any is given, no public node is used.
	RPC []string
	// Etherscan and Blockscout are asked only with their key, or at a URL of your own.
	EtherscanKey, BlockscoutKey              string
	SourcifyURL, EtherscanURL, BlockscoutURL string
	// Rate is the calls a second that each explorer allows, if not its free plan's.
	Rate float64
	// Timeout bounds each request. The default is 20 seconds.
	Timeout time.Duration
	// CacheDir is where verified source is kept between scans.
	CacheDir string
	// Pace, if set, waits for a turn to call a service that allows a call each interval. It lets processes share a quota.
	Pace func(ctx context.Context, service string, interval time.Duration) error `json:"-"`
	// Patience is how many requests in a row may go unanswered before a service is left alone for a while. The default is one.
	Patience int
}

// Client reaches explorers and nodes. It is safe for concurrent use, and its rate limits hold across all its users.
type Client struct {
	network               Network // zero if not given
	http                  *http.Client
	backoff               time.Duration
	cache                 cache
	pace                  func(context.Context, string, time.Duration) error
	patience              int
	explorers             []explorer
	etherscan, blockscout *service
	own                   []*ownNode
	public                sync.Map // chain ID -> *service
}

// ownNode is one that the user gave. It is asked once which chain it is on.
type ownNode struct {
	*service
	claimed Network // zero if not given
	mutex   sync.Mutex
	id      uint64
}

// NewClient checks the options. It opens no connection.
func NewClient(options Options) (*Client, error) {
	return newClient(options, 500*time.Millisecond)
}

func newClient(options Options, backoff time.Duration) (c *Client, err error) {
	if options.Rate < 0 || options.Timeout < 0 {
		return nil, errors.New("the rate and the timeout cannot be negative")
	}
	c = &Client{backoff: backoff, cache: cache(options.CacheDir), pace: options.Pace, patience: options.Patience, http: &http.Client{
		Timeout: cmp.Or(options.Timeout, 20*time.Second),
		// A redirect would hand the key to another host, in the Referer if nowhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if options.Chain != "" {
		if c.network, err = ParseNetwork(options.Chain); err != nil {
			return nil, err
		}
	}
	var errs []error
	add := func(name, given, public, key string, perSecond float64, ask func(Target) request) *service {
		s, err := c.newService(name, cmp.Or(given, public), strings.TrimSpace(key), rate.Limit(cmp.Or(options.Rate, perSecond)))
		c.explorers, errs = append(c.explorers, explorer{s, ask}), append(errs, err)
		return s
	}
	add("Sourcify", options.SourcifyURL, SourcifyURL, "", sourcifyRate, askSourcify)
	if options.EtherscanKey != "" || options.EtherscanURL != "" {
		c.etherscan = add("Etherscan", options.EtherscanURL, EtherscanURL, options.EtherscanKey, etherscanRate, askEtherscan)
	}
	if options.BlockscoutKey != "" || options.BlockscoutURL != "" {
		c.blockscout = add("Blockscout", options.BlockscoutURL, BlockscoutURL, options.BlockscoutKey, blockscoutRate, askBlockscout)
	}
	for _, text := range options.RPC {
		errs = append(errs, c.addNode(text))
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Client) newService(name, address, key string, limit rate.Limit) (*service, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the URL of %s is not a valid one that starts with http:// or https://", name) // err would quote it
	}
	return &service{
		name: name, base: base, key: key, http: c.http, backoff: c.backoff, limiter: rate.NewLimiter(limit, 1), pace: c.pace, patience: c.patience,
	}, nil
}

func (c *Client) newNode(address string, limit rate.Limit) (*service, error) {
	node, err := c.newService("the node", address, "", limit)
	if err == nil {
		node.name = "the node at " + node.base.Host
	}
	return node, err
}

func (c *Client) addNode(text string) (err error) {
	node := &ownNode{}
	if name, address, found := strings.Cut(text, "="); found && !strings.ContainsAny(name, "/?:") {
		if node.claimed, err = ParseNetwork(name); err != nil {
			return err
		}
		text = address
	}
	node.service, err = c.newNode(text, rate.Inf)
	c.own = append(c.own, node)
	return err
}

func (n *ownNode) chainID(ctx context.Context) (id uint64, err error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.id == 0 {
		if n.id, err = (endpoint{service: n.service}).number(ctx, "eth_chainId"); err != nil {
			return 0, err
		}
	}
	if n.claimed.ID != 0 && n.claimed.ID != n.id {
		return 0, fmt.Errorf("%s is on %s, not on %s", n.name, networkOf(n.id).label(), n.claimed.label())
	}
	return n.id, nil
}

// Place fills in the chain of a target that names none.
func (c *Client) Place(ctx context.Context, target Target) (Target, error) {
	switch {
	case target.Network.ID != 0:
	case c.network.ID != 0:
		target.Network = c.network
	case target.UnknownHost != "":
		return target, errUnknownHost(target.UnknownHost)
	case len(c.own) > 1:
		return target, errors.New("unknown chain: with several nodes, name it with --chain or as chain:0x…")
	case len(c.own) == 1:
		id, err := c.own[0].chainID(ctx)
		if err != nil {
			return target, err
		}
		target.Network = networkOf(id)
	default:
		target.Network = Networks[0]
	}
	return target, nil
}

// endpoints lists where a chain's state may be read, best first.
func (c *Client) endpoints(ctx context.Context, network Network) ([]endpoint, error) {
	if len(c.own) > 0 {
		return c.ownEndpoints(ctx, network)
	}
	var endpoints []endpoint
	if c.etherscan != nil && network.ID != localID {
		endpoints = append(endpoints, endpoint{service: c.etherscan, proxyModuleOf: network.ID})
	}
	if c.blockscout != nil && network.ID != localID {
		endpoints = append(endpoints, endpoint{service: c.blockscout, path: fmt.Sprintf("%d/json-rpc", network.ID)})
	}
	if network.RPC != "" {
		node, err := c.newNode(network.RPC, publicNodeRate)
		if err != nil {
			return nil, err
		}
		shared, _ := c.public.LoadOrStore(network.ID, node)
		endpoints = append(endpoints, endpoint{service: shared.(*service)})
	}
	if endpoints == nil {
		return nil, fmt.Errorf("no public node is known for %s: give one with --rpc", network.label())
	}
	return endpoints, nil
}

// ownEndpoints checks each node's chain: on another, the same address holds something else.
func (c *Client) ownEndpoints(ctx context.Context, network Network) ([]endpoint, error) {
	var endpoints []endpoint
	failure := fmt.Errorf("no node was given for %s: add --rpc %s=URL", network.label(), network.Name)
	for _, node := range c.own {
		if node.claimed.ID != 0 && node.claimed.ID != network.ID {
			continue
		}
		switch id, err := node.chainID(ctx); {
		case err != nil:
			failure = err
		case id != network.ID:
			failure = fmt.Errorf("%s is on %s, not on %s", node.name, networkOf(id).label(), network.label())
		default:
			endpoints = append(endpoints, endpoint{service: node.service})
		}
	}
	if endpoints == nil {
		return nil, failure
	}
	return endpoints, nil
}
