package server

import (
	_ "embed" // the page
	"html"
	"net/http"
	"strings"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

var (
	//go:embed page/index.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
	//go:embed page/icon.svg
	pageIcon string
	//go:embed page/Example.sol
	pageExample string
)

const (
	htmlType = "text/html; charset=utf-8"
	// Styles may be inline for the HTML report's sake; they can fetch nothing from elsewhere.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

func pageRoutes(defaultChain string) map[string]route {
	file := func(contentType, text string) route {
		return route{http.MethodGet, true, func(*http.Request) (reply, error) { return reply{contentType, []byte(text)}, nil }}
	}
	var chains strings.Builder
	chains.WriteString(`<option value="">` + html.EscapeString(defaultChain) + "</option>")
	for _, name := range assay.Chains() {
		if name != defaultChain {
			chains.WriteString("<option>" + name + "</option>")
		}
	}
	return map[string]route{
		"/":            file(htmlType, strings.Replace(pageHTML, "<!-- chains -->", chains.String(), 1)),
		"/page.css":    file("text/css; charset=utf-8", report.StyleSheet+pageCSS),
		"/page.js":     file("text/javascript; charset=utf-8", pageJS),
		"/icon.svg":    file("image/svg+xml", pageIcon),
		"/Example.sol": file("text/plain; charset=utf-8", pageExample),
	}
}
