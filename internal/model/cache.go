package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/cache"

	"github.com/assay-scan/assay/internal/model/passage"
)

// cacheFolder carries the format's version, so that releases which differ in it never read each other's entries.
const cacheFolder = "scores-1"

// diskCache keeps opinions under a hash of what was read, so it holds no code and no path.
// It only saves time, and a fault in it is a miss. Entries unused for five days are dropped.
type diskCache struct{ open func() *cache.Cache }

func newDiskCache(dir string) *diskCache {
	return &diskCache{sync.OnceValue(func() *cache.Cache {
		if dir == "" || os.MkdirAll(filepath.Join(dir, cacheFolder), 0o700) != nil {
			return nil
		}
		store, err := cache.Open(filepath.Join(dir, cacheFolder))
		if err != nil {
			return nil
		}
		_ = store.Trim()
		return store
	})}
}

func cacheKey(manifest *Manifest, passages []passage.Passage, found map[string]bool) (key cache.ActionID) {
	digest := sha256.New()
	fmt.Fprintln(digest, manifest.Digest, manifest.Labels(), found)
	for i := range passages {
		fmt.Fprintln(digest, passages[i].Line > 0, len(passages[i].Text), passages[i].Text)
	}
	digest.Sum(key[:0])
	return key
}

func (c *diskCache) get(key cache.ActionID) (opinions []opinion) {
	if store := c.open(); store != nil {
		if content, _, err := store.GetBytes(key); err == nil && json.Unmarshal(content, &opinions) == nil {
			return opinions
		}
	}
	return nil
}

func (c *diskCache) put(key cache.ActionID, opinions []opinion) {
	if store := c.open(); store != nil {
		if content, err := json.Marshal(opinions); err == nil {
			_ = store.PutBytes(key, content)
		}
	}
}
