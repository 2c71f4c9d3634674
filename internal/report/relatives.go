package report

import (
	"fmt"
	"strings"

	"github.com/assay-scan/assay"
)

// RelatedFiles lists files by their likeness to a target, each with the pairs of functions that count most.
func RelatedFiles(relatives []assay.Relative, style Style) string {
	var out strings.Builder
	for _, relative := range relatives {
		fmt.Fprintf(&out, "%s  %s\n", style.likeness(relative.Similarity), style.paint(bold, Escape(relative.File)))
		for _, match := range relative.Matches {
			sign, rarity := "~", fmt.Sprintf("%.2f", match.Similarity)
			if match.Similarity == 1 {
				sign, rarity = "=", "in "+count(match.Files, "file")
			}
			fmt.Fprintf(&out, "       %s %s %s  %s\n", Escape(match.Target.Function), sign, Escape(step(match.Location)), style.paint(faint, rarity))
		}
	}
	return out.String()
}

// RelatedFunctions lists functions by their likeness to a target.
func RelatedFunctions(relatives []assay.Relative, style Style) string {
	var out strings.Builder
	for _, relative := range relatives {
		at := relative.Matches[0].Location
		origin := where(at)
		if at.File != relative.File {
			origin += ", from " + Escape(relative.File)
		}
		fmt.Fprintf(&out, "%s  %s  %s\n", style.likeness(relative.Similarity), style.paint(bold, Escape(scope(at))), origin)
	}
	return out.String()
}

func (s Style) likeness(similarity float64) string {
	color := faint
	if similarity >= 0.9 {
		color = purple
	}
	return s.paint(color, fmt.Sprintf("%.3f", similarity))
}
