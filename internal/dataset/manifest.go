package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/dataset/label"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// formatVersion is that of the manifest, of the tables' layout, and of all that is in the work folder.
const formatVersion = 1

// manifest says what a data set holds and how it was made. It has no date, so that the same work gives the same bytes.
type manifest struct {
	FormatVersion int    `json:"format_version"`
	Assay         string `json:"assay"`
	Contracts     int    `json:"contracts"`
	Dropped       int    `json:"dropped"`
	// Passing counts those dropped for a cause that may pass.
	Passing int `json:"to_try_again"`
	// Blocks has, for each chain, the last block that counted in each run that added addresses.
	Blocks   map[string][]uint64     `json:"blocks,omitempty"`
	Settings Settings                `json:"settings"`
	Stages   map[string]*stageRecord `json:"stages"`
}

// stageRecord is there only for a stage whose files are whole and agree with those of the stages before it.
type stageRecord struct {
	Assay string `json:"assay"`
	// Digest covers all that the files depend on.
	Digest string `json:"digest"`
	// Parts names what later stages read: the folder of the stage's part files or, for collect, the plan's digest.
	Parts    string                `json:"parts,omitempty"`
	Settings json.RawMessage       `json:"settings,omitempty"`
	Tools    map[label.Tool]string `json:"tools,omitempty"`
	Files    []string              `json:"files"`
	Warnings []string              `json:"warnings,omitempty"`
}

// readStored leaves the value alone if there is no file.
func readStored(path string, into any) error {
	text, err := project.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var head struct {
		FormatVersion int `json:"format_version"`
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &head)
	}
	if err == nil && head.FormatVersion != formatVersion {
		err = fmt.Errorf("its format is version %d, and this assay reads only %d: upgrade assay", head.FormatVersion, formatVersion)
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

func writeStored(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(data, '\n'))
}

func (d *Dataset) saveManifest() error {
	d.manifest.Assay = d.options.Version
	return writeStored(d.path(manifestFile), &d.manifest)
}

// asJSON fixes the order of a value's fields, which reading it back into a map would change.
func asJSON(settings any) json.RawMessage {
	data, _ := json.Marshal(settings) // plain data, which cannot fail
	return data
}
