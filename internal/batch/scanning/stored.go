package scanning

import (
	"maps"
	"slices"

	"github.com/assay-scan/assay"
)

// stored is a result with what its JSON leaves out: the code that reports show.
type stored struct {
	Place  int          `json:"place"`
	Result assay.Result `json:"result"`
	// Frames runs parallel to the result's locations. Texts are bytes, as source need not be valid UTF-8.
	Frames []frame  `json:"frames,omitempty"`
	Texts  [][]byte `json:"texts,omitempty"`
}

type frame struct {
	Code [][]byte `json:"code,omitempty"`
	Text int      `json:"text,omitempty"`
}

func store(place int, result assay.Result) stored {
	s := stored{Place: place, Result: result}
	indexes := map[string]int{}
	for _, location := range locations(&result) {
		if _, known := indexes[location.FileText]; !known {
			indexes[location.FileText], s.Texts = len(s.Texts), append(s.Texts, []byte(location.FileText))
		}
		f := frame{Text: indexes[location.FileText]}
		for _, line := range location.Code {
			f.Code = append(f.Code, []byte(line))
		}
		s.Frames = append(s.Frames, f)
	}
	return s
}

func (s *stored) restore() assay.Result {
	texts := asStrings(s.Texts)
	for index, location := range locations(&s.Result) {
		location.Code, location.FileText = asStrings(s.Frames[index].Code), texts[s.Frames[index].Text]
	}
	return s.Result
}

func asStrings(all [][]byte) (texts []string) {
	for _, text := range all {
		texts = append(texts, string(text))
	}
	return texts
}

func locations(result *assay.Result) (all []*assay.Location) {
	for _, findings := range [][]assay.Finding{result.Findings, result.Accepted} {
		for index := range findings {
			finding := &findings[index]
			all = append(all, &finding.Location)
			for _, others := range [][]assay.Location{finding.Trace, finding.Related} {
				for index := range others {
					all = append(all, &others[index])
				}
			}
		}
	}
	for _, label := range slices.Sorted(maps.Keys(result.Weighed)) {
		for index := range result.Weighed[label] {
			all = append(all, &result.Weighed[label][index].Location)
		}
	}
	return all
}
