package labels

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func describe(t *testing.T, table string, tables map[string]string) string {
	t.Helper()
	files := map[string]string{"set/src/a.sol": "", "set/src/0xB1.sol": "", "set/code/0xb1.hex": "", "set/src/7.sol": "", "set/x/twice.sol": "", "set/y/twice.sol": ""}
	maps.Copy(files, tables)
	testfiles.Enter(t, files)
	set, err := Read("set", table)
	if err != nil {
		return err.Error()
	}
	for index := range set.Rows {
		set.Rows[index].File = filepath.ToSlash(set.Rows[index].File)
	}
	return fmt.Sprint(set.Names, set.Rows, set.Missing)
}

func TestEachLayoutIsRead(t *testing.T) {
	for name, test := range map[string]struct {
		table  string
		tables map[string]string
		want   string
	}{
		"wide": {"", map[string]string{
			"set/labels.csv": ",File,Family,Split,Front-Running,My Label,Remark,Size\n0,src\\A.sol,f,Training,1.0,no,fine,1\n1,0xb1,g,VAL.,,TRUE,,30\n2,gone.sol,,,0,0,,40\n",
		}, "[front_running my_label] [{set/src/a.sol f train [1 0]} {set/src/0xB1.sol g validation [NaN 1]}] [gone.sol]"},
		"long": {"", map[string]string{
			"set/Labels.csv": "file,label,holds,lines\nsrc/a.sol,dos,0,1-2\nsrc/a.sol,dos,1,5-9\nsrc/7.sol,dos,0,1-2\nsrc/7.sol,fee|Mint,0,\n",
		}, "[dos fee|mint] [{set/src/a.sol   [1 NaN]} {set/src/7.sol   [NaN 0]}] []"},
		"DIVE": {"", map[string]string{
			"set/Labels/DIVE_Labels.csv": "contractID,Access Control,Unchecked Return Values,DoS,Time manipulation\n1,1,0,0,1\n7,0,1,1,0\n",
			"set/Contracts.csv":          "contractID,contractAddress\n1,0xb1\n",
			"set/Splits.csv":             "contractID,split\n7,test\n",
			"set/other.csv":              "a,b\n1,2,3\n",
		}, "[access_control unchecked_calls dos time_manipulation] [{set/src/0xB1.sol   [1 0 0 1]} {set/src/7.sol  test [0 1 1 0]}] []"},
		"elsewhere": {"mine.tsv", map[string]string{"mine.tsv": "path\tfee\nset/src/a.sol\t1\nsrc/a.sol\t1\n"}, "[fee] [{set/src/a.sol   [1]}] []"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(t, test.table, test.tables); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no header row",
		"file,dos\n":                            "no rows",
		"file,remark\na,fine\n":                 "no labels",
		"file,x\na,1\n7,0\n0xb1,l\n":            `line 4: "l" under "x"`,
		"file,dos\na,0.7\n":                     `line 2: "0.7" under "dos"`,
		"file,dos,Denial of Service\na,1,1\n":   `two columns hold the label "dos"`,
		"file,dos\na,1\nsrc/a.sol,0\n":          `line 3: "dos" is 0 for "src/a.sol" here and 1 above`,
		"file,split,dos\na,train,1\na,test,1\n": `in the split "test" here and in "train" above`,
		"file,dos\ntwice.sol,1\n":               `line 2: "twice.sol" may be`,
		"file,dos\ny/a.sol,1\n":                 `none of its contracts, such as "y/a.sol"`,
		"file,dos\n,1\n":                        "line 2 names no contract",
	} {
		t.Run(want, func(t *testing.T) {
			if got := describe(t, "", map[string]string{"set/labels.csv": text}); !strings.Contains(got, want) {
				t.Errorf("got %s", got)
			}
		})
	}
}
