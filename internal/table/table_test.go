package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(text string) (rows []string, err error) {
	reader, err := NewReader(strings.NewReader(text), func(h Header) bool { return h.Column("file name") >= 0 })
	if err != nil {
		return nil, err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row.Cell(reader.Header.Column("none", "file name"))+"="+row.Cell(reader.Header.Column("note"))+row.Cell(-1))
	}
	return rows, nil
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "file_name,note\né,\"a,b;c\"\nx,\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("File Name\tNote\r\né\ta,b;c\r\nx\t\r\n")
	for name, text := range map[string]string{
		"clean":      clean,
		"BOM":        "\uFEFF" + clean,
		"UTF-16":     wide,
		"CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons": "sep=;\nFILE-NAME;NOTE;;\n;;;\né;\"a,b;c\";;\nx",
		"title":      "My \"best\" audits, 2024\n\n" + clean + "\n,\n",
		"open quote": "\"Audits\" of May\n" + clean,
		"spaces":     " file name , note\n é\u00a0, \"a,b;c\"\nx\n",
		"joined":     "file_name,note\né,\"a,b;c\"\n\uFEFFfile_name,note\nx,\n",
		"reordered":  "note|filename\na,b;c|é\n|x\n",
	} {
		if rows, err := read(text); err != nil || fmt.Sprint(rows) != "[é=a,b;c x=]" {
			t.Errorf("%s: %q, %v", name, rows, err)
		}
	}
}

func TestRowsPastTheFirstBufferAreRead(t *testing.T) {
	if rows, err := read("filename,note\n" + strings.Repeat("a,b\n", headerWithin/2)); err != nil || len(rows) != headerWithin/2 {
		t.Errorf("%d rows, %v", len(rows), err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	if _, err := read("a,b\n1,2\n"); !errors.Is(err, ErrNoHeader) {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]string{"filename,note\n\nx,a,b\n": "line 3 has 3 cells", "filename,note\nx,\"a\ny,b\n": "line 2"} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
