package features

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// readTokens adds what the tree leaves out: lines, comments and pragmas.
func (m *sourceMetrics) readTokens(text string, headers []source.Span) {
	slices.SortFunc(headers, func(a, b source.Span) int { return cmp.Compare(a.Start, b.Start) })
	lines := lineCounter{sourceMetrics: m, text: text, headers: headers}
	var end int32
	var previous [2]string
	for token := range syntax.Tokens(text) {
		lines.gap(end, token.Start)
		lines.hasCode, end = true, token.End
		word := text[token.Start:token.End]
		if previous[0] == "pragma" && previous[1] == "experimental" {
			m.experimental = append(m.experimental, strings.Trim(word, `"'`))
		}
		previous = [2]string{previous[1], word}
	}
	lines.gap(end, int32(len(text)))
	if text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		lines.endLine(int32(len(text)))
	}
}

type lineCounter struct {
	*sourceMetrics
	text                string
	headers             []source.Span // those not yet passed
	hasCode, hasComment bool          // of the current line
}

// gap reads what lies between two tokens, which is white space and comments.
func (c *lineCounter) gap(start, end int32) {
	inLine, inBlock := false, false
	for at := start; at < end; at++ {
		switch char := c.text[at]; {
		case char == '\r' && at+1 < end && c.text[at+1] == '\n':
		case char == '\n' || char == '\r':
			c.endLine(at)
			inLine, c.hasComment = false, inBlock
		case inLine || at+1 == end:
		case inBlock:
			if char == '*' && c.text[at+1] == '/' {
				inBlock, at = false, at+1
			}
		case char == '/':
			c.hasComment, at = true, at+1
			inBlock, inLine = c.text[at] == '*', c.text[at] != '*'
		}
	}
}

func (c *lineCounter) endLine(at int32) {
	c.lines++
	c.commentLines += oneIf(c.hasComment)
	for len(c.headers) > 0 && c.headers[0].End <= at {
		c.headers = c.headers[1:]
	}
	if inHeader := len(c.headers) > 0 && c.headers[0].Start < at; !inHeader {
		c.shortLines++
		c.codeLines += oneIf(c.hasCode)
		c.hasCode = false
	}
}
