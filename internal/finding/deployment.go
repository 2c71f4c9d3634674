package finding

// Deployment says what was found at an address, and from what it was judged.
type Deployment struct {
	Chain   string `json:"chain"`
	ChainID uint64 `json:"chain_id"`
	Address string `json:"address"`
	// Block is the one whose state was read.
	Block uint64 `json:"block"`
	// Code lists all the code that runs there: the address's own, then that behind each proxy.
	Code    []Code  `json:"code"`
	Proxies []Proxy `json:"proxies,omitempty"`
}

// Code is one contract that runs at an address.
type Code struct {
	Address  string `json:"address"`
	Contract string `json:"contract,omitempty"`
	// VerifiedBy is the service that gave the source. Without one, the bytecode was judged.
	VerifiedBy string `json:"verified_by,omitempty"`
	// NoSource is what each service answered instead.
	NoSource string `json:"no_source,omitempty"`
}

// Proxy is one step from an address to the code that runs for it.
type Proxy struct {
	Kind           string `json:"kind"`
	Address        string `json:"address"`
	Implementation string `json:"implementation"`
	Beacon         string `json:"beacon,omitempty"`
	// Replaceable is false only where the implementation is fixed in the proxy's code.
	Replaceable bool `json:"replaceable"`
	// Controller is the account that can replace the implementation, where that is known.
	Controller string `json:"controller,omitempty"`
	// Message says who can replace it, in words.
	Message string `json:"message"`
}
