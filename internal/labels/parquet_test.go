package labels

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestParquetIsRead(t *testing.T) {
	type row struct {
		File string   `parquet:"file"`
		Fee  *float64 `parquet:"fee,optional"`
		Mint bool     `parquet:"mint"`
		DoS  int64    `parquet:"DoS"`
	}
	var encoded strings.Builder
	if err := parquet.Write(&encoded, []row{{"src/a.sol", new(1.0), false, 1}, {"7", nil, true, 0}}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		encoded.String():      "[fee mint dos] [{set/src/a.sol   [1 0 1]} {set/src/7.sol   [NaN 1 0]}] []",
		encoded.String()[:99]: "labels.parquet: ",
	} {
		t.Run("", func(t *testing.T) {
			if got := describe(t, "", map[string]string{"set/labels.parquet": text, "set/DIVE_Labels.csv": "contractID,dos\n7,1\n"}); !strings.Contains(got, want) {
				t.Errorf("got %s", got)
			}
		})
	}
}
