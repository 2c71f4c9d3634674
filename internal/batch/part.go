package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/klauspost/compress/zstd"
)

// Digest names a value by its JSON, for a task's Output.
func Digest(values ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(values); err != nil {
		panic(err) // only a type that has no JSON
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// WritePart writes items as compressed JSON lines, which is how tasks hand on their results.
func WritePart[T any](out io.Writer, items []T) error {
	packer, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(packer)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		if err := encoder.Encode(item); err != nil {
			return err
		}
	}
	return packer.Close()
}

// ReadPart yields what WritePart wrote.
func ReadPart[T any](path string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := readPart(path, func(item T) bool { return yield(item, nil) }); err != nil {
			var none T
			yield(none, err)
		}
	}
}

func readPart[T any](path string, yield func(T) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacker, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true))
	if err != nil {
		return err
	}
	defer unpacker.Close()
	for decoder := json.NewDecoder(unpacker); ; {
		var item T
		if err := decoder.Decode(&item); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s is damaged, so delete it and run again: %w", path, err)
		}
		if !yield(item) {
			return nil
		}
	}
}
