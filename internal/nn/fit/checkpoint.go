package fit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/assay-scan/assay/internal/nn/weights"
)

const checkpointVersion = "1"

// tensors is all the state of a run, since its random numbers follow from the step.
func (t *Trainer) tensors() []weights.Tensor {
	all := []weights.Tensor{{Name: "losses", Shape: []uint64{uint64(t.Done())}, Data: t.losses}}
	for i, w := range t.params {
		first, second := w.Tensor(fmt.Sprint("moment1.", i)), w.Tensor(fmt.Sprint("moment2.", i))
		first.Data, second.Data = t.moments[i][0], t.moments[i][1]
		all = append(all, w.Tensor(fmt.Sprint("param.", i)), first, second)
	}
	return all
}

func (t *Trainer) identity(job Job) (map[string]string, error) {
	settings, err := json.Marshal(t.settings)
	return map[string]string{
		"checkpoint version": checkpointVersion, "settings": string(settings),
		"data": job.Data, "parameter count": strconv.Itoa(len(t.params)),
	}, err
}

func (t *Trainer) save(job Job) error {
	if job.Checkpoint == "" || t.Done() == 0 {
		return nil
	}
	metadata, err := t.identity(job)
	if err != nil {
		return err
	}
	metadata["steps done"] = strconv.Itoa(t.Done())
	return weights.Write(job.Checkpoint, t.tensors(), metadata, weights.Float32)
}

func (t *Trainer) resume(job Job) error {
	if job.Checkpoint == "" {
		return nil
	}
	file, err := weights.Open(os.DirFS(filepath.Dir(job.Checkpoint)), filepath.Base(job.Checkpoint))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		defer file.Close()
		err = t.restore(file, job)
	}
	if err != nil {
		return fmt.Errorf("cannot resume from %s (remove it to start again): %w", job.Checkpoint, err)
	}
	return nil
}

func (t *Trainer) restore(file *weights.File, job Job) error {
	identity, err := t.identity(job)
	if err != nil {
		return err
	}
	for _, key := range []string{"checkpoint version", "parameter count", "settings", "data"} {
		if file.Metadata[key] != identity[key] {
			return fmt.Errorf("it has %s %#q, and this run has %#q", key, file.Metadata[key], identity[key])
		}
	}
	done, err := strconv.Atoi(file.Metadata["steps done"])
	if err != nil || done < 1 || done > t.settings.Steps {
		return errors.New("its count of steps is damaged")
	}
	t.losses = make([]float32, done)
	defer t.changed()
	return file.Read(t.tensors()...)
}
