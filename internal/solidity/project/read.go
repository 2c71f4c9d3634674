package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that one file or stream may hold.
const MaxSize = 32 << 20

// ErrTooLarge refuses an input past MaxSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)

// ReadFile returns the text of a file. Its errors do not repeat the path.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Cause(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", Cause(err)
	}
	if info.Size() > MaxSize {
		return "", ErrTooLarge
	}
	return read(file, info.Size())
}

// Read returns the text of a stream.
func Read(stream io.Reader) (string, error) {
	if inMemory, ok := stream.(*bytes.Reader); ok {
		return read(stream, min(inMemory.Size(), MaxSize))
	}
	return read(stream, 0)
}

func read(stream io.Reader, sizeHint int64) (string, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, sizeHint+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(stream, MaxSize+1)); err != nil {
		return "", Cause(err)
	}
	if buffer.Len() > MaxSize {
		return "", ErrTooLarge
	}
	raw := unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()) // nothing else holds the buffer
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// Cause strips the operation and the path from a file error, for a message that already names the file.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
