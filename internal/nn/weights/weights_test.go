package weights

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestNarrowValuesAreWidened(t *testing.T) {
	header := `{"b":{"dtype":"BF16","shape":[3],"data_offsets":[0,6]},"h":{"dtype":"F16","shape":[3],"data_offsets":[6,12]}}`
	data := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	data = append(data, header+"\x80\x3f\x00\xc0\x00\x3f"+"\x00\x3c\x00\xc0\x00\x38"...)
	file, err := Open(fstest.MapFS{"w": {Data: data}}, "w")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"b", "h"} {
		got := Tensor{name, []uint64{3}, make([]float32, 3)}
		if err := file.Read(got); err != nil || !slices.Equal(got.Data, []float32{1, -2, 0.5}) {
			t.Errorf("%s: got %v, %v", name, got.Data, err)
		}
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := WriteJSON(path, 1); err != nil {
		t.Fatal(err)
	}
	err := replace(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, errors.New("the disk is full"))
	})
	text, _ := os.ReadFile(path)
	if left, _ := filepath.Glob(path + "*"); err == nil || string(text) != "1\n" || len(left) != 1 {
		t.Errorf("got %v, %q and the files %v", err, text, left)
	}
}
