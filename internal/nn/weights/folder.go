package weights

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay-scan/assay/internal/atomicfile"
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
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}
