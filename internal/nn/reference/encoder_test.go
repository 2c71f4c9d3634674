//go:build integration

package reference

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/fit"
	"github.com/assay-scan/assay/internal/nn/hub"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
	"github.com/assay-scan/assay/internal/nn/weights"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// awkward are texts on which tokenizers tend to differ.
var awkward = []string{
	"", " ", "a\n\n\nb  c \t d\r\n", "it's 'S we'll  '' 'd", "x <mask> y<s></s> [MASK] a[SEP]b <pad> [PAD]<mask",
	"Café ÅNGSTRÖM İstanbul ΟΔΟΣ straße ǅ e\u0301 한국어 日本語のテキスト 中文 ½ ① ٣", "🚀🌕 👩\u200d👩\u200d👧 €£ «a» — …",
	"a\u061db a\u0890b a\u1734b a\u1885b a\u166db a\u2e4fb",
	"a\x00b\x7fc\u0085d\u00a0e\u200bf\u2028g\u202eh\ufeffi\ufffdj\ue000k\v\f\x1c \u3000 z",
	strings.Repeat("a", 100) + " " + strings.Repeat("b", 101) + strings.Repeat("=", 3000) + strings.Repeat(" ", 700),
}

// contracts returns files from across the set of deployed ones.
func contracts(t *testing.T, count int) (texts []string) {
	files := nntest.Must(filepath.Glob(filepath.Join(tool(t, "ASSAY_DATA"), "deployed/src/*.sol")))
	if len(files) < count {
		t.Fatalf("found %d deployed contracts, want at least %d", len(files), count)
	}
	for i := range count {
		texts = append(texts, strings.ToValidUTF8(string(nntest.Must(os.ReadFile(files[i*len(files)/count]))), "?"))
	}
	return texts
}

// functions returns one from each file, and the start of a whole file so that every position is used.
func functions(m *bert.Model, files []string) [][]int32 {
	whole := m.Tokenizer.Encode(strings.Join(files, "\n"))[:m.Config.MaxLength()-2]
	sequences := [][]int32{slices.Concat([]int32{m.Tokenizer.Start}, whole, []int32{m.Tokenizer.End})}
	for _, text := range files {
		if all := model.Functions(syntax.Parse(&source.File{Text: text}), ""); len(all) > 0 {
			sequences = append(sequences, nntest.Sequences(m, all[len(all)*3/4].Text)[0])
		}
	}
	return append(sequences, nntest.Sequences(m, awkward[4])[0])
}

// comparison is a request to reference.py, with the Go side's model.
type comparison struct {
	Model     string
	Texts     []string
	Sequences [][]int32
	Masked    []bert.Masked
	Training  *fit.Settings

	model  *bert.Model
	task   *bert.MaskedLM
	folder string
}

func newComparison(t *testing.T, name string, m *bert.Model, files []string, withLoss bool) *comparison {
	m.Config.Dropout, m.Config.AttentionDropout = 0, 0
	c := &comparison{Model: name, Texts: slices.Concat(awkward, files), model: m, folder: t.TempDir()}
	c.Sequences = functions(m, files[:24])
	if withLoss {
		random := nntest.Random()
		c.task = nntest.Must(m.MaskedLM(random))
		for _, ids := range c.Sequences[len(c.Sequences)-4:] {
			c.Masked = append(c.Masked, c.task.Mask(ids, random))
		}
	}
	return c
}

func askPython(t *testing.T, comparisons ...*comparison) {
	args := []string{"reference.py", "encoder"}
	for _, c := range comparisons {
		if err := weights.WriteJSON(filepath.Join(c.folder, "request.json"), c); err != nil {
			t.Fatal(err)
		}
		args = append(args, c.folder)
	}
	python(t, args...)
}

func answer(t *testing.T, folder, name string, shape ...uint64) []float32 {
	t.Helper()
	file := nntest.Must(weights.Open(os.DirFS(folder), "answers.safetensors"))
	defer file.Close()
	size := uint64(1)
	for _, n := range shape {
		size *= n
	}
	tensor := weights.Tensor{Name: name, Shape: shape, Data: make([]float32, size)}
	if err := file.Read(tensor); err != nil {
		t.Fatal(err)
	}
	return tensor.Data
}

func (c *comparison) checkIDs(t *testing.T, words *tokenizer.Tokenizer) {
	var want [][]int32
	if err := weights.ReadJSON(os.DirFS(c.folder), "ids.json", &want); err != nil {
		t.Fatal(err)
	}
	count := 0
	for i, text := range c.Texts {
		got := words.Windows(text, math.MaxInt32/2)[0]
		if count += len(got); !slices.Equal(got, want[i]) {
			at := 0
			for at < min(len(got), len(want[i]))-1 && got[at] == want[i][at] {
				at++
			}
			t.Errorf("text %d has %q as token %d, want %q", i, words.Token(got[at]), at, words.Token(want[i][at]))
		}
	}
	t.Logf("compared %d ids of %d texts", count, len(c.Texts))
}

func (c *comparison) checkOutputs(t *testing.T) {
	p := nn.NewPass(kernel.FP32)
	got, lengths := c.model.Encode(p, c.Sequences)
	want := &nn.Tensor{Matrix: mat.Dense(answer(t, c.folder, "hidden", uint64(got.Rows), uint64(got.Cols)), got.Rows, got.Cols)}
	largest, _, _ := nntest.Difference(got.Data, want.Data)
	t.Logf("fp32: %d tokens differ by at most %.1e", got.Rows, largest)
	if !(largest <= 1e-4) {
		t.Error("want at most 1e-4")
	}
	for _, format := range []kernel.Format{kernel.Int8, kernel.Int16, kernel.BF16} {
		pooled, lowest := nn.Pool(p, want, lengths, nn.MeanPooling), 1.0
		for i, vector := range nntest.Must(bert.NewEmbedder(c.model, nn.MeanPooling, format, 0).Sequences(t.Context(), c.Sequences)) {
			_, _, cosine := nntest.Difference(vector, pooled.Row(i))
			lowest = min(lowest, cosine)
		}
		t.Logf("%s: the lowest cosine of %d pooled vectors is %.5f", format, len(lengths), lowest)
		if !(lowest >= 0.99) {
			t.Error("want at least 0.99")
		}
	}
}

func (c *comparison) loss(p *nn.Pass) float64 {
	hidden := 0
	for _, m := range c.Masked {
		hidden += len(m.Answers)
	}
	return c.task.Loss(p, c.Masked, 1/float64(hidden))
}

// saved returns the weights of the model that transformers wrote.
func (c *comparison) saved(t *testing.T) []*nn.Param {
	m := nntest.Must(bert.Load(os.DirFS(filepath.Join(c.folder, "model"))))
	c.checkIDs(t, m.Tokenizer)
	return nntest.Must(m.MaskedLM(nntest.Random())).Params()
}

func (c *comparison) checkGradients(t *testing.T) {
	want := c.saved(t)
	for format, share := range map[kernel.Format]float64{kernel.FP32: 1e-3, kernel.Int16: 0.1, kernel.BF16: 0.1} {
		p, worst := nn.NewPass(format), 0.0
		p.Train(nntest.Random())
		loss := c.loss(p)
		p.Backward()
		nntest.Near(t, format.String()+" loss", []float32{float32(loss)}, answer(t, c.folder, "loss", 1), share/10)
		for i, w := range c.task.Params() {
			nntest.Near(t, fmt.Sprint(format, " gradient ", i), p.Grad(w).Data, want[i].Data, share)
			_, relative, _ := nntest.Difference(p.Grad(w).Data, want[i].Data)
			worst = max(worst, relative)
		}
		t.Logf("%s: the worst of %d gradients is off by %.1e of its length", format, len(want), worst)
	}
}

func TestPublishedModels(t *testing.T) {
	files := contracts(t, 100)
	for _, published := range []struct {
		name               string
		withLoss, optional bool
	}{
		{name: "distilbert/distilbert-base-uncased", withLoss: true},
		{name: "FacebookAI/roberta-base", withLoss: true},
		{name: "sentence-transformers/all-MiniLM-L6-v2"},
		{name: "microsoft/codebert-base-mlm", optional: true},
		{name: "web3se/SmartBERT-v2", optional: true},
	} {
		t.Run(published.name, func(t *testing.T) {
			m, err := loadEncoder(t, published.name)
			if err != nil && published.optional && (strings.Contains(err.Error(), "the hub answered") || strings.Contains(err.Error(), "pickle")) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			c := newComparison(t, published.name, m, files, published.withLoss)
			askPython(t, c)
			c.checkIDs(t, m.Tokenizer)
			c.checkOutputs(t)
			if published.withLoss {
				c.checkGradients(t)
			}
		})
	}
}

// CodeBERT's tokenizer is RoBERTa's, but in the older files.
func TestOlderTokenizerFilesGiveTheSameIDs(t *testing.T) {
	texts := slices.Concat(awkward, contracts(t, 20))
	for _, name := range []string{"distilbert/distilbert-base-uncased", "FacebookAI/roberta-base"} {
		files := hubFiles(t, name)
		current, older := nntest.Must(tokenizer.Load(files)), nntest.Must(tokenizer.Load(without{files, "tokenizer.json"}))
		for i, text := range texts {
			if !slices.Equal(older.Encode(text), current.Encode(text)) {
				t.Errorf("%s: text %d differs", name, i)
			}
		}
	}
}

func TestModelsMadeHereRunAndTrainAlikeInTransformers(t *testing.T) {
	files := contracts(t, 24)
	settings := fit.Settings{Steps: 6, Warmup: 2, Rate: 0.01, WeightDecay: 0.5, Clip: 0.5, Epsilon: 1e-6}
	var all []*comparison
	for _, family := range nntest.Families {
		for _, training := range []*fit.Settings{nil, &settings} {
			c := newComparison(t, nntest.Folder(t, family), nntest.Model(family), files, true)
			c.Training = training
			all = append(all, c)
		}
	}
	askPython(t, all...)
	for _, c := range all {
		t.Run(string(c.model.Config.Family), func(t *testing.T) {
			c.checkIDs(t, c.model.Tokenizer)
			if c.Training == nil {
				c.checkOutputs(t)
				c.checkGradients(t)
				return
			}
			trainer := nntest.Must(fit.New(c.task.Params(), settings, kernel.FP32, 0))
			for range settings.Steps {
				nntest.Must(trainer.Step([]fit.Part{c.loss}))
			}
			for i, want := range c.saved(t) {
				nntest.Near(t, fmt.Sprint("trained weight ", i), c.task.Params()[i].Data, want.Data, 2e-4)
			}
		})
	}
}

func hubFiles(t *testing.T, name string) fs.FS {
	return nntest.Must(hub.FromEnvironment(nil).Find(t.Context(), name))
}

type without struct {
	fs.FS
	hidden string
}

func (w without) Open(name string) (fs.File, error) {
	if name == w.hidden {
		return nil, fs.ErrNotExist
	}
	return w.FS.Open(name)
}

func loadEncoder(t *testing.T, name string) (*bert.Model, error) {
	t.Helper()
	found, err := model.Find(t.Context(), name, nil)
	if err != nil {
		return nil, err
	}
	loaded, err := found.Load()
	return loaded.Encoder, err
}
