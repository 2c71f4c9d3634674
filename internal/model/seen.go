package model

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
)

// FileKey is how a manifest knows a file without naming it.
func FileKey(path string) (string, error) {
	content, err := os.ReadFile(path)
	digest := sha256.Sum256(content)
	return hex.EncodeToString(digest[:6]), err
}
