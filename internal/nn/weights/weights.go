// Package weights reads and writes named tensors in the safetensors format.
package weights

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"github.com/assay-scan/assay/internal/nn/kernel"

	"github.com/assay-scan/assay/internal/atomicfile"
)

// Tensor is a view of values under the name and shape that they have in a file.
type Tensor struct {
	Name  string
	Shape []uint64
	Data  []float32
}

// File is an open safetensors file. Its tensors may be read concurrently.
type File struct {
	// Metadata is the free text in the file's header.
	Metadata map[string]string

	name    string
	file    fs.File
	data    *io.SectionReader
	tensors map[string]*safetensors.TensorInfo
}

const maxHeader = 100 << 20

// Open reads a file's header and checks that all it describes is there.
func Open(folder fs.FS, name string) (*File, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	f := &File{name: name, file: file}
	if err := f.readHeader(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return f, nil
}

func (f *File) readHeader() error {
	info, err := f.file.Stat()
	source, seekable := f.file.(io.ReaderAt)
	if err != nil || !seekable || info.IsDir() {
		return errors.New("is not a regular file")
	}
	truncated := func(needed uint64) error {
		return fmt.Errorf("is truncated: it has %d bytes and needs at least %d; copy or download it again", info.Size(), needed)
	}
	var start [8]byte
	if _, err := source.ReadAt(start[:], 0); err != nil {
		return truncated(8)
	}
	size, length := uint64(info.Size()), binary.LittleEndian.Uint64(start[:])
	switch {
	case string(start[:]) == "version ":
		return errors.New("is a Git LFS pointer, not the weights: run `git lfs pull` in its folder")
	case length > maxHeader:
		return errors.New("is not a safetensors file")
	case 8+length > size:
		return truncated(8 + length)
	}
	var header safetensors.Metadata
	if err := json.NewDecoder(io.NewSectionReader(source, 8, int64(length))).Decode(&header); err != nil {
		return fmt.Errorf("has a damaged header: %w", err)
	}
	f.Metadata, f.tensors = header.Metadata(), header.Tensors()
	f.data = io.NewSectionReader(source, int64(8+length), int64(size-8-length))
	var end uint64
	for _, t := range f.tensors {
		end = max(end, t.DataOffsets[1])
	}
	if end > uint64(f.data.Size()) {
		return truncated(8 + length + end)
	}
	return nil
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

// Size is the number of bytes that the tensors take.
func (f *File) Size() int64 { return f.data.Size() }

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool { return f.tensors[name] != nil }

// Read fills each tensor from the one of the same name and shape in the file.
func (f *File) Read(tensors ...Tensor) error {
	for _, t := range tensors {
		if err := f.read(t); err != nil {
			return fmt.Errorf("%s: tensor %s %w", f.name, t.Name, err)
		}
	}
	return nil
}

func (f *File) read(t Tensor) error {
	info := f.tensors[t.Name]
	switch {
	case info == nil:
		return errors.New("is missing")
	case !slices.Equal(info.Shape, t.Shape):
		return fmt.Errorf("has shape %v, but the model needs %v", info.Shape, t.Shape)
	case !slices.Contains([]safetensors.DType{safetensors.F32, safetensors.F16, safetensors.BF16}, info.DType):
		return fmt.Errorf("holds %s values; only F32, F16 and BF16 are read", info.DType)
	case info.DataOffsets[1]-info.DataOffsets[0] != uint64(len(t.Data))*info.DType.Size():
		return errors.New("has a size that does not fit its shape")
	}
	raw := kernel.View[uint8](t.Data)[:len(t.Data)*int(info.DType.Size())]
	if _, err := f.data.ReadAt(raw, int64(info.DataOffsets[0])); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	// Narrow values are widened in place, from the last.
	switch narrow := kernel.View[uint16](t.Data); info.DType {
	case safetensors.F16:
		for i := range slices.Backward(t.Data) {
			t.Data[i] = float16.Frombits(narrow[i]).Float32()
		}
	case safetensors.BF16:
		for i := range slices.Backward(t.Data) {
			t.Data[i] = math.Float32frombits(uint32(narrow[i]) << 16)
		}
	}
	if !(kernel.Dot(t.Data, t.Data) <= math.MaxFloat32) {
		return errors.New("holds values that are not finite")
	}
	return nil
}

// Encoding is how Write stores values.
type Encoding uint8

// The encodings. Float16 halves a file and keeps three decimal digits.
const (
	Float32 Encoding = iota
	Float16
)

// Write replaces the file at path, atomically.
func Write(path string, tensors []Tensor, metadata map[string]string, encoding Encoding) error {
	views := map[string]safetensors.TensorView{}
	for _, t := range tensors {
		kind, raw := safetensors.F32, kernel.View[uint8](t.Data)
		if encoding == Float16 {
			kind, raw = safetensors.F16, make([]byte, 0, 2*len(t.Data))
			for _, v := range t.Data {
				raw = binary.LittleEndian.AppendUint16(raw, float16.Fromfloat32(v).Bits())
			}
		}
		view, err := safetensors.NewTensorView(kind, t.Shape, raw)
		if err != nil {
			return fmt.Errorf("tensor %s: %w", t.Name, err)
		}
		views[t.Name] = view
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		return errors.Join(safetensors.SerializeToWriter(views, metadata, buffered), buffered.Flush())
	})
}
