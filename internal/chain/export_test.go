package chain

import "time"

// NewQuickClient is NewClient with next to no wait between tries.
func NewQuickClient(options Options) (*Client, error) { return newClient(options, time.Millisecond) }
