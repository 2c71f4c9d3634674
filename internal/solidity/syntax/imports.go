package syntax

import "strings"

// ImportPaths returns the paths that text imports, far faster than Parse.
func ImportPaths(text string) (paths []string) {
	// Nothing after the last "import" but its own path can matter.
	last := -1
	for from := 0; ; from = last + 1 {
		next := strings.Index(text[from:], "import")
		if next < 0 {
			break
		}
		last = from + next
	}
	importing, comments := false, comments{text: text}
	for at := 0; at < len(text) && (at <= last || importing); {
		start := at
		switch c := text[at]; {
		case isDigit(c):
			at = endOfNumber(text, at)
		case inWord[c]:
			at = endOfWord(text, at)
			importing = importing || text[start:at] == "import"
		case isQuote(c):
			var token Token
			if at, token = endOfString(text, at); importing && token == String {
				paths = append(paths, text[start+1:at-1])
			}
			importing = false
		case c == '/' && startsComment(text, at):
			at, _ = comments.end(at)
		default:
			importing = importing && c != ';'
			at++
		}
	}
	return paths
}
