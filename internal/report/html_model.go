package report

import (
	"math"

	"github.com/assay-scan/assay/internal/finding"
)

// scores writes the model's panel: each likely label with the functions that weigh most, and the rest folded away.
func (h *htmlFormat) scores(result *finding.Result, sources listings) {
	likely, unlikely := scoresOf(result)
	if len(result.Scores) == 0 {
		return
	}
	h.put(`<section class="panel model" id="scores-%d" tabindex="-1"><h3>The model's scores <small>%s</small></h3>`, h.results, scoresAre(likely))
	summary := "The other " + count(len(unlikely), "score") + ", under 50%"
	if len(likely) == 0 {
		summary = "All " + count(len(unlikely), "score") + " under 50%"
	} else {
		h.put(`<ul class="scores">`)
		for _, s := range likely {
			h.meter(s)
			h.weighed(s, sources)
			if !s.isBacked(result) {
				h.put(`<p class="aside">No finding of a rule backs this.</p>`)
			}
			h.put(`</li>`)
		}
		h.put(`</ul>`)
	}
	if len(unlikely) > 0 {
		h.put(`<details><summary>%s</summary><ul class="scores unlikely">`, summary)
		for _, s := range unlikely {
			h.meter(s)
			h.put(`</li>`)
		}
		h.put(`</ul></details>`)
	}
	h.put(`</section>`)
}

// meter opens a score's item.
func (h *htmlFormat) meter(s score) {
	h.put(`<li><p class="score"><b>%s</b> <span>%s</span></p><div class="bar" aria-hidden="true"><div style="width:%d%%"></div></div>`,
		categoryName(s.label), percent(s.value), int(math.Round(100*s.value)))
}

func (h *htmlFormat) weighed(s score, sources listings) {
	if len(s.weighed) == 0 {
		return
	}
	h.put(`<ol class="weighed" aria-label="Functions that weigh most">`)
	for _, w := range s.weighed {
		h.put(`<li><code title="%s">%s</code> `, scope(w.Location), w.Location.Function)
		h.place(w.Location, sources)
		h.put(`</li>`)
	}
	h.put(`</ol>`)
}
