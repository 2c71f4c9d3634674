package encode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/solidity/project"
)

const formatVersion = 1

// Write saves the encoding as JSON.
func (e *Encoding) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(e)
}

// Read loads what Write saved.
func Read(r io.Reader) (*Encoding, error) {
	text, err := project.Read(r)
	if err != nil {
		return nil, err
	}
	var e Encoding
	err = json.Unmarshal([]byte(text), &e)
	switch {
	case e.FormatVersion > formatVersion: // a newer one need not decode
		return nil, fmt.Errorf("the encoding has format version %d, and this assay reads up to %d: upgrade assay", e.FormatVersion, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("not an encoding: %w", err)
	case e.FormatVersion < 1 || e.Tables == nil:
		return nil, errors.New(`not an encoding: it lacks "format_version" or "tables"`)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Tables)) {
		if err := e.Tables[name].check(); err != nil {
			return nil, fmt.Errorf("the encoding of the table %q is damaged: %w", name, err)
		}
	}
	return &e, nil
}

// check makes sure that the next code, which is the number of codes so far, is free.
func (e *TableEncoding) check() error {
	if e == nil || e.Columns == nil {
		return errors.New(`it lacks "columns"`)
	}
	for _, column := range e.Columns {
		for want, code := range slices.Sorted(maps.Values(e.Codes[column])) {
			if code != want {
				return fmt.Errorf("the codes of %q must count from 0, with no gap and no repeat", column)
			}
		}
	}
	return nil
}
