package source

import (
	"strings"
	"testing"
)

func TestPositionsAndLinesUnderEachEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		file := &File{Text: "a" + ending + ending + "é\xffx"}
		end := int32(len(file.Text))
		for offset, want := range map[int32][2]int{0: {1, 1}, 1: {1, 2}, int32(1 + len(ending)): {2, 1}, end - 1: {3, 3}, end: {3, 4}} {
			if line, column := file.Position(offset); [2]int{line, column} != want {
				t.Errorf("%q at %d: got %d:%d, want %v", file.Text, offset, line, column, want)
			}
		}
		if file.LineCount() != 3 || file.Line(1) != "a" || file.Line(2) != "" || file.Line(3) != "é\xffx" {
			t.Errorf("%q: its lines are wrong", file.Text)
		}
	}
}

func TestEmptyFileHasOneLine(t *testing.T) {
	var file File
	if line, column := file.Position(0); line != 1 || column != 1 || file.Line(1) != "" {
		t.Error(line, column)
	}
}

func TestColumnsOfALongLineCountCharacters(t *testing.T) {
	file := &File{Text: "é\n" + strings.Repeat("a中\xff😀", 400)}
	want := 1
	for offset := range file.Text[3:] {
		if line, column := file.Position(int32(3 + offset)); line != 2 || column != want {
			t.Fatalf("offset %d is at %d:%d, want 2:%d", 3+offset, line, column, want)
		}
		want++
	}
}
