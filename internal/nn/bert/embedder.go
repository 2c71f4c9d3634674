package bert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/parallel"
)

// Embedder turns texts into vectors with a model that is no longer changing. It is safe for
// concurrent use. A text's vector does not depend on what else is embedded with it.
type Embedder struct {
	// Memory bounds the bytes of the vectors that it remembers. Set it before the first use.
	Memory int

	model   *Model
	pooling nn.Pooling
	workers int
	passes  sync.Pool
	encoded atomic.Int64

	// Vectors by sequence. When recent is full it becomes older, from which those still in use return.
	mutex         sync.Mutex
	recent, older map[digest][]float32
}

type digest [sha256.Size]byte

// round is how many sequences are dealt to the workers at a time.
const round = 2048

// calibration shows which of a model's features run large. They are much the same for any text.
const calibration = `The total is 25, so return it. if (total[key] >= 0) { send(key, "done"); }`

// NewEmbedder packs the model's weights for a format. If workers is 0, all cores are used.
func NewEmbedder(m *Model, pooling nn.Pooling, format kernel.Format, workers int) *Embedder {
	e := &Embedder{Memory: 512 << 20, model: m, pooling: pooling, workers: cmp.Or(workers, runtime.GOMAXPROCS(0)), recent: map[digest][]float32{}}
	e.passes.New = func() any { return nn.NewPass(format) }
	e.inParallel(1, func(p *nn.Pass, _ int) {
		p.Calibrate()
		m.Encode(p, m.Tokenizer.Windows(calibration, m.Config.MaxLength()))
	})
	return e
}

func (e *Embedder) inParallel(n int, do func(p *nn.Pass, i int)) {
	parallel.Each(n, e.workers, func(i int) {
		p := e.passes.Get().(*nn.Pass)
		defer e.passes.Put(p)
		p.Infer()
		do(p, i)
	})
}

// Encoded is the number of ids that the encoder has read, to which repeated sequences add nothing.
func (e *Embedder) Encoded() int { return int(e.encoded.Load()) }

// Texts returns a vector for each text, which callers must not change. A text that is too long for
// the encoder is read in windows, and pooled over all of them.
func (e *Embedder) Texts(ctx context.Context, texts []string) ([][]float32, error) {
	windows := make([][][]int32, len(texts))
	parallel.Each(len(texts), e.workers, func(i int) {
		windows[i] = e.model.Tokenizer.Windows(texts[i], e.model.Config.MaxLength())
	})
	pooled, err := e.Sequences(ctx, slices.Concat(windows...))
	if err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for i, own := range windows {
		vectors[i], pooled = e.join(pooled[:len(own)], own), pooled[len(own):]
	}
	return vectors, nil
}

func (e *Embedder) join(vectors [][]float32, windows [][]int32) []float32 {
	if len(vectors) == 1 {
		return vectors[0]
	}
	joined, seen := slices.Clone(vectors[0]), len(windows[0])
	for i, vector := range vectors[1:] {
		seen += len(windows[i+1])
		share := float32(len(windows[i+1])) / float32(seen)
		for j, v := range vector {
			if e.pooling == nn.MaxPooling {
				joined[j] = max(joined[j], v)
			} else {
				joined[j] += share * (v - joined[j])
			}
		}
	}
	return joined
}

// Sequences returns a vector for each sequence of 1 to Config.MaxLength ids, which callers must not change.
func (e *Embedder) Sequences(ctx context.Context, sequences [][]int32) ([][]float32, error) {
	vectors, digests := make([][]float32, len(sequences)), make([]digest, len(sequences))
	first := map[digest]int{}
	var unknown []int
	var buffer []byte
	for i, ids := range sequences {
		buffer, _ = binary.Append(buffer[:0], binary.LittleEndian, ids)
		digests[i] = sha256.Sum256(buffer)
		if _, repeated := first[digests[i]]; !repeated {
			first[digests[i]] = i
			if vectors[i] = e.recall(digests[i]); vectors[i] == nil {
				unknown = append(unknown, i)
			}
		}
	}
	for indexes := range slices.Chunk(unknown, round) {
		encoded := e.encode(ctx, nn.Pick(sequences, indexes))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for at, i := range indexes {
			vectors[i] = encoded[at]
			e.remember(digests[i], vectors[i])
		}
	}
	for i := range vectors {
		vectors[i] = vectors[first[digests[i]]]
	}
	return vectors, nil
}

func (e *Embedder) encode(ctx context.Context, sequences [][]int32) [][]float32 {
	vectors, packs := make([][]float32, len(sequences)), nn.Packs(Lengths(sequences), e.workers)
	e.inParallel(len(packs), func(p *nn.Pass, i int) {
		if ctx.Err() != nil {
			return
		}
		x, lengths := e.model.Encode(p, nn.Pick(sequences, packs[i]))
		e.encoded.Add(int64(x.Rows))
		pooled := nn.Pool(p, x, lengths, e.pooling)
		for row, index := range packs[i] {
			vectors[index] = slices.Clone(pooled.Row(row))
		}
	})
	return vectors
}

func (e *Embedder) recall(key digest) []float32 {
	e.mutex.Lock()
	recent, older := e.recent[key], e.older[key]
	e.mutex.Unlock()
	if recent == nil && older != nil {
		e.remember(key, older)
		return older
	}
	return recent
}

func (e *Embedder) remember(key digest, vector []float32) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	const bytesPerValue, generations = 4, 2
	if len(e.recent)*len(vector)*bytesPerValue*generations >= e.Memory {
		e.recent, e.older = map[digest][]float32{}, e.recent
	}
	e.recent[key] = vector
}
