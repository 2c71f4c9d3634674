package assay_test

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/testfiles"
)

func TestSimilarFindsARenamedCopy(t *testing.T) {
	const scam = `contract Scam {
		function take(address from) external { require(msg.sender == boss, "no"); held[from] = 0; }
		function take() external { selfdestruct(payable(boss)); }
		function total() external view returns (uint) { return 1000; }
	}`
	embedder := nntest.Must(assay.NewEmbedder(t.Context(), assay.EmbedOptions{Model: nntest.Folder(t, bert.RoBERTa)}))
	testfiles.Enter(t, map[string]string{
		"Scam.sol":  scam,
		"Zcopy.sol": "\n" + strings.NewReplacer("Scam", "Moon", "take", "gift", "boss", "a1", "held", "a2", "1000", "7").Replace(scam),
		"Plain.sol": "contract Plain { function total() external view returns (uint) { return 5; } }",
		"I.sol":     "interface I { function f() external; }",
	})
	plan := nntest.Must(nntest.Must(assay.New(assay.Options{})).Plan(t.Context(), assay.Path(".")))
	search := func(target string, options assay.SimilarOptions) ([]assay.Relative, error) {
		return plan.Similar(t.Context(), embedder, assay.Path(target), options)
	}
	if files := nntest.Must(search("./Scam.sol", assay.SimilarOptions{})); len(files) != 2 || files[0].File != "Zcopy.sol" || files[0].Similarity != 1 || files[1].Similarity == 1 {
		t.Errorf("got %+v", files)
	}
	if functions := nntest.Must(search("Scam.sol", assay.SimilarOptions{Function: "3", Top: 1})); len(functions) != 1 || functions[0].Matches[0].Location.Line != 4 {
		t.Errorf("got %+v", functions)
	}
	for want, test := range map[string]struct {
		target  string
		options assay.SimilarOptions
	}{
		"Scam.take at line 2, or Scam.take at line 3": {"Scam.sol", assay.SimilarOptions{Function: "Scam.take"}},
		`found by "Moon"`:         {"Scam.sol", assay.SimilarOptions{Contract: "Moon"}},
		"no function with a body": {target: "I.sol"},
		"must be one file":        {target: "."},
		"gone.sol: ":              {target: "gone.sol"},
	} {
		if _, err := search(test.target, test.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
