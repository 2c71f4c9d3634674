package assay_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/testfiles"
)

func TestEmbedGivesEachFunctionTheModelsVector(t *testing.T) {
	folder := nntest.Folder(t, bert.RoBERTa)
	testfiles.Enter(t, map[string]string{
		"A.sol":                   `import "./C.sol"; import "x/X.sol"; contract A { function a() public {} }`,
		"B.sol":                   "contract B { function b() public { 1 + ; } }",
		"C.sol":                   "contract C { event Paid(); function c() public {} }",
		"node_modules/x/X.sol":    "contract X { function x() public {} }",
		"standard-json-input.txt": `{"language": "Solidity", "sources": {"D.sol": {"content": "contract D { function d() public {} }"}}}`,
	})
	embedder := nntest.Must(assay.NewEmbedder(t.Context(), assay.EmbedOptions{Model: folder, Pool: "max", Precision: "fp32"}))
	direct := bert.NewEmbedder(nntest.Model(bert.RoBERTa), nn.MaxPooling, kernel.FP32, 1)
	var got []string
	for _, file := range nntest.Must(embedder.Embed(t.Context(), assay.Path("."), assay.Path("standard-json-input.txt"), assay.Path("missing.sol"))) {
		got = append(got, fmt.Sprint(file.File, " ", file.Status, " ", len(file.Diagnostics)))
		for _, f := range file.Functions {
			got = append(got, f.File+":"+f.Function)
			nntest.Near(t, f.Text, f.Vector, nntest.Must(direct.Texts(t.Context(), []string{f.Text}))[0], 0)
		}
	}
	want := []string{
		"A.sol ok 0", "A.sol:a", "B.sol partial 1", "B.sol:b", "C.sol ok 0", "C.sol:Paid", "C.sol:c",
		"standard-json-input.txt ok 0", "D.sol:d", "missing.sol failed 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNewEmbedderChecksItsOptions(t *testing.T) {
	folder := nntest.Folder(t, bert.BERT)
	for _, options := range []assay.EmbedOptions{{Model: t.TempDir()}, {Model: folder, Pool: "sum"}, {Model: folder, Precision: "fp64"}} {
		if _, err := assay.NewEmbedder(t.Context(), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
