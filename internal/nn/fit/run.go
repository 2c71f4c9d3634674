package fit

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"time"
)

// Job is a run of training.
type Job struct {
	// Batch makes the parts of a step, counted from 0. For a resumed run to match an unbroken one,
	// it must depend on nothing but its arguments.
	Batch func(step int, random *rand.Rand) []Part
	// After, if set, is called after each step, and may call Evaluate. An error from it ends the run.
	After func(Report) error

	// Checkpoint, if set, is the file from which the run resumes, and in which it is saved: every
	// SaveEvery (by default a minute), and when it ends for any reason.
	Checkpoint string
	SaveEvery  time.Duration
	// Data identifies the examples, so that a checkpoint made from others is refused.
	Data string
}

// Run takes the steps that remain.
func (t *Trainer) Run(ctx context.Context, job Job) error {
	if err := t.resume(job); err != nil {
		return err
	}
	saved := time.Now()
	for t.Done() < t.settings.Steps {
		if err := t.advance(ctx, job); err != nil {
			return errors.Join(err, t.save(job))
		}
		if time.Since(saved) >= cmp.Or(job.SaveEvery, time.Minute) {
			if err := t.save(job); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	return t.save(job)
}

func (t *Trainer) advance(ctx context.Context, job Job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	report, err := t.Step(job.Batch(t.Done(), t.random(0)))
	if err != nil || job.After == nil {
		return err
	}
	return job.After(report)
}

func stream(keys ...uint64) *rand.Rand {
	var seed [32]byte
	for i, key := range keys {
		binary.LittleEndian.PutUint64(seed[8*i:], key)
	}
	return rand.New(rand.NewChaCha8(seed))
}

// Epochs deals examples into batches, in a new order each time that all have been used.
type Epochs struct {
	Examples, BatchSize int
	Seed                uint64

	epoch int
	order []int
}

// Batch returns the indexes of a step's examples. Steps may be asked for in any order.
func (e *Epochs) Batch(step int) []int {
	batch := make([]int, e.BatchSize)
	for i := range batch {
		at := step*e.BatchSize + i
		if epoch := at / e.Examples; e.order == nil || epoch != e.epoch {
			e.epoch, e.order = epoch, stream(e.Seed, uint64(epoch), 0, 1).Perm(e.Examples)
		}
		batch[i] = e.order[at%e.Examples]
	}
	return batch
}
