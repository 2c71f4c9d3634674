// Command nn times the engine beside ONNX Runtime and PyTorch, in turns and with equal threads.
// Run it as "bench/run.sh nn", which installs them.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/fit"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
	"github.com/assay-scan/assay/internal/nn/weights"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

const (
	distilBERT = "distilbert/distilbert-base-uncased"
	length     = 128
)

var (
	threads = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for every contender")
	files   = flag.Int("files", 4, "contracts in the folder that is embedded")
	rounds  = flag.Int("rounds", 7, "turns for each contender, of which the best counts")
	only    = flag.String("only", "encoder,folder,training", "the races to run")
	data    = flag.String("data", filepath.Join(os.Getenv("ASSAY_DATA"), "deployed/src"), "a folder of real .sol files")
)

// work is what both sides are given.
type work struct {
	Model     string
	Threads   int
	Sequences [][]int32 // for DistilBERT
	Functions []string
	Batch     [][]int32 // for the compact encoder
	Mask      int32
}

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(*threads)
	ctx, scratch := context.Background(), nntest.Must(os.MkdirTemp("", "assay-bench"))
	defer os.RemoveAll(scratch)

	var corpus []string
	for _, path := range sample(300) {
		corpus = append(corpus, strings.Join(functionTexts(path), " "))
	}
	encoder := nntest.Must(nntest.Must(model.Find(ctx, distilBERT, nil)).Load()).Encoder
	compact := nntest.Must(bert.New(bert.Compact(), nntest.Must(tokenizer.TrainBPE(slices.Values(corpus), 8192)), nntest.Random()))
	task := nntest.Must(compact.MaskedLM(nntest.Random()))
	w := &work{
		Model: distilBERT, Threads: *threads, Mask: compact.Tokenizer.Mask,
		Sequences: excerpts(encoder, corpus, 16), Batch: excerpts(compact, corpus, 32),
	}
	races := []race{encoderRace(ctx, w, encoder), folderRace(ctx, w), trainingRace(w, task)}
	check(compact.Save(filepath.Join(scratch, "compact"), weights.Float32))
	check(weights.WriteJSON(filepath.Join(scratch, "work.json"), w))

	fmt.Printf("%s kernels, %d threads, best of up to %d turns\n", kernel.Active(), *threads, *rounds)
	peers := startPeers(scratch)
	defer peers.stop()
	for _, r := range races {
		if strings.Contains(*only, r.name) {
			r.run(peers)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// sample takes files evenly from the data.
func sample(count int) (paths []string) {
	all := nntest.Must(filepath.Glob(filepath.Join(*data, "*.sol")))
	if len(all) < count {
		log.Fatalf("%s has %d .sol files, and %d are needed", *data, len(all), count)
	}
	for i := range count {
		paths = append(paths, all[i*len(all)/count])
	}
	return paths
}

// excerpts returns different sequences of one length, so that nothing is gained by packing or by remembering.
func excerpts(m *bert.Model, corpus []string, count int) (sequences [][]int32) {
	for _, text := range corpus {
		if ids := m.Tokenizer.Encode(text); len(ids) >= 4*length && len(sequences) < count {
			excerpt := slices.Concat([]int32{m.Tokenizer.Start}, ids[len(ids)/2:][:length-2], []int32{m.Tokenizer.End})
			if !slices.ContainsFunc(sequences, func(other []int32) bool { return slices.Equal(other, excerpt) }) {
				sequences = append(sequences, excerpt)
			}
		}
	}
	return sequences
}

// bf16Share is how many sequences of a batch PyTorch gets in bf16, which it emulates very slowly if it must.
func bf16Share(count int) int {
	if cpu.X86.HasAVX512BF16 {
		return count
	}
	return count / 8
}

func encoderRace(ctx context.Context, w *work, m *bert.Model) race {
	count := len(w.Sequences)
	own := func(format kernel.Format) contender {
		return contender{name: "assay " + format.String(), size: count * length, prepare: func() func() {
			embedder := bert.NewEmbedder(m, nn.MeanPooling, format, 0) // a new one remembers nothing
			nntest.Must(embedder.Sequences(ctx, [][]int32{w.Sequences[0][1:], w.Sequences[1][1:]}))
			return func() { nntest.Must(embedder.Sequences(ctx, w.Sequences)) }
		}}
	}
	torch := func(precision string, count int) contender {
		return contender{name: "PyTorch " + precision, size: count * length, request: fmt.Sprint("torch_encoder ", precision, " ", count)}
	}
	return race{name: "encoder", title: "DistilBERT on sequences of 128, tokens a second", contenders: []contender{
		own(kernel.Int8), own(kernel.TrainingFormat()), own(kernel.FP32),
		{name: "ONNX Runtime int8, batches of 1", size: count * length, request: "onnx_encoder 1"},
		{name: "ONNX Runtime int8, batches of 8", size: count * length, request: "onnx_encoder 8"},
		torch("int8", count), torch("float32", count), torch("bfloat16", bf16Share(count)),
	}}
}

func folderRace(ctx context.Context, w *work) race {
	var inputs []assay.Input
	for _, path := range sample(*files) {
		inputs = append(inputs, assay.Path(path))
		w.Functions = append(w.Functions, functionTexts(path)...)
	}
	count := len(w.Functions)
	title := fmt.Sprintf("DistilBERT on %d contracts with %d functions, functions a second", *files, count)
	return race{name: "folder", title: title, contenders: []contender{
		{name: "assay int8, from the files", size: count, prepare: func() func() {
			embedder := nntest.Must(assay.NewEmbedder(ctx, assay.EmbedOptions{Model: distilBERT}))
			return func() { nntest.Must(embedder.Embed(ctx, inputs...)) }
		}},
		{name: "ONNX Runtime int8, padded batches of 32", size: count, request: "onnx_folder given"},
		{name: "the same, sorted and without repeats", size: count, request: "onnx_folder sorted"},
	}}
}

func functionTexts(path string) (texts []string) {
	for _, f := range model.Functions(syntax.Parse(&source.File{Text: nntest.Must(project.ReadFile(path))}), "") {
		texts = append(texts, f.Text)
	}
	return texts
}

func trainingRace(w *work, task *bert.MaskedLM) race {
	count := len(w.Batch)
	own := func(format kernel.Format) contender {
		settings := fit.Settings{Steps: 1000, Rate: 1e-4, WeightDecay: 0.01, Clip: 1}
		trainer, random := nntest.Must(fit.New(task.Params(), settings, format, 0)), nntest.Random()
		step := func() { nntest.Must(trainer.Step(task.Parts(w.Batch, trainer.Workers(), random))) }
		// The first step packs the weights in this format again after the other's turn.
		return contender{name: "assay " + format.String(), size: count * length, prepare: func() func() { step(); return step }}
	}
	torch := func(precision string, count int) contender {
		return contender{name: "PyTorch " + precision, size: count * length, request: fmt.Sprint("torch_training ", precision, " ", count)}
	}
	return race{name: "training", title: "The compact encoder learning masked words in batches of 32×128, tokens a second", contenders: []contender{
		own(kernel.TrainingFormat()), own(kernel.FP32), torch("float32", count), torch("bfloat16", bf16Share(count)),
	}}
}
