package train

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/weights"
	"github.com/assay-scan/assay/internal/parallel"
)

// shelfTokens is how much is encoded between two saves: a few seconds' work for the built-in encoder.
const shelfTokens = 1 << 18

// sequences and vectors have, by the ID of a text, an entry for each of its windows.
type (
	sequences [][][]int32
	vectors   [][][]float32
)

func (t *training) tokenise(m *model.Model) sequences {
	if t.sequences == nil {
		t.sequences = make(sequences, len(t.corpus.texts))
		ids := t.corpus.textsOf(t.corpus.examples)
		parallel.Each(len(ids), t.workers, func(i int) { t.sequences[ids[i]] = m.Sequences(t.corpus.texts[ids[i]]) })
	}
	return t.sequences
}

// frozenVectors encodes each distinct text once for all the candidates that pool alike.
func (t *training) frozenVectors(ctx context.Context, m *model.Model) (all vectors, err error) {
	if t.vectors[m.Pool] == nil {
		t.vectors[m.Pool], err = t.encode(ctx, m, t.corpus.examples, filepath.Join(t.frozenWork, m.Pool))
	}
	return t.vectors[m.Pool], err
}

// encode does so as a scan will. It keeps what is done in a folder, since this can be the longest part of a run.
func (t *training) encode(ctx context.Context, m *model.Model, examples []*example, folder string) (vectors, error) {
	tokens, ids := t.tokenise(m), t.corpus.textsOf(examples)
	windows := slices.Concat(nn.Pick(tokens, ids)...)
	embedder, total := bert.NewEmbedder(m.Encoder, m.Pooling(), kernel.Int8, t.workers), 0
	embedder.Memory = 0 // the texts are distinct already
	for _, window := range windows {
		total += len(window)
	}
	var encoded [][]float32
	for done := 0; len(encoded) < len(windows); {
		end := len(encoded)
		for limit := done + shelfTokens; end < len(windows) && done < limit; end++ {
			done += len(windows[end])
		}
		shelf, err := encodeShelf(ctx, embedder, windows[len(encoded):end], m.Encoder.Config.Width, folder, strconv.Itoa(end))
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, shelf...)
		t.progress(Step{Stage: "encoding", Done: done, Total: total})
	}
	all := make(vectors, len(tokens))
	for _, id := range ids {
		all[id], encoded = encoded[:len(tokens[id])], encoded[len(tokens[id]):]
	}
	return all, nil
}

func encodeShelf(ctx context.Context, embedder *bert.Embedder, windows [][]int32, width int, folder, name string) ([][]float32, error) {
	tensor := weights.Tensor{Name: "vectors", Shape: []uint64{uint64(len(windows)), uint64(width)}, Data: make([]float32, len(windows)*width)}
	rows := slices.Collect(slices.Chunk(tensor.Data, width))
	if file, err := weights.Open(os.DirFS(folder), name); err == nil {
		defer file.Close()
		return rows, file.Read(tensor)
	}
	encoded, err := embedder.Sequences(ctx, windows)
	if err != nil {
		return nil, err
	}
	for i, vector := range encoded {
		copy(rows[i], vector)
	}
	return rows, weights.Write(filepath.Join(folder, name), []weights.Tensor{tensor}, nil, weights.Float32)
}

// rowsOf lays an example's windows in a row, and returns the passage of each.
func rowsOf[T any](byText [][]T, e *example) (rows []T, passages []*part) {
	for i := range e.passages {
		for _, row := range byText[e.passages[i].id] {
			rows, passages = append(rows, row), append(passages, &e.passages[i])
		}
	}
	return rows, passages
}
