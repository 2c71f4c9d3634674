package chain

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/bundle"
)

// cache is a folder of verified sources, or "" for none. It is only a shortcut, so its faults are not errors.
// Nothing else is kept: state changes, code can, and a contract that is unverified today may be verified tomorrow.
type cache string

const cacheVersion = 1

type cacheEntry struct {
	FormatVersion int            `json:"format_version"`
	Bundle        *bundle.Bundle `json:"bundle"`
}

// path depends on the code, since an address can be given new code, and on who vouched for the source.
// No part of it comes from a reply.
func (c cache) path(service *url.URL, target Target, code []byte) string {
	hash := keccak.Sum(append([]byte(service.Host+service.Path+"\x00"), code...))
	return filepath.Join(string(c), "sources", fmt.Sprint(target.Network.ID), fmt.Sprintf("%x-%x.json", target.Address[:], hash[:16]))
}

func (c cache) load(service *url.URL, target Target, code []byte) *bundle.Bundle {
	if c == "" {
		return nil
	}
	var entry cacheEntry
	data, err := os.ReadFile(c.path(service, target, code))
	if err != nil || json.Unmarshal(data, &entry) != nil || entry.FormatVersion != cacheVersion {
		return nil
	}
	return entry.Bundle
}

func (c cache) store(service *url.URL, target Target, code []byte, sources *bundle.Bundle) {
	if c == "" {
		return
	}
	path := c.path(service, target, code)
	if data, err := json.Marshal(cacheEntry{cacheVersion, sources}); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = atomicfile.WriteBytes(path, data)
	}
}
