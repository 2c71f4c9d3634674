package weights

import (
	"encoding/binary"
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
