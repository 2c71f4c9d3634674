package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns one of the text files that lie beside a model's weights, as UTF-8.
func ReadText(folder fs.FS, name string) ([]byte, error) {
	raw, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// ReadJSON decodes one of the files that lie beside a model's weights.
func ReadJSON(folder fs.FS, name string, value any) error {
	text, err := ReadText(folder, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s is not valid: %w", name, err)
	}
	return nil
}

// WriteJSON replaces the file at path, atomically.
func WriteJSON(path string, value any) error {
	return replace(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}

// replace leaves either the old file or the whole new one at path, whenever the process or the machine stops.
// The draft has a fixed name so that one left by a kill is reused, not kept for ever.
func replace(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), path)
}
