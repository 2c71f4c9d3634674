package report

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"
)

// go-sarif's own Validate judges what it decoded, so it would miss a misspelt key. This judges the bytes, by its copy of the schema.
func TestSARIFAgreesWithTheSchema(t *testing.T) {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	code, err := os.ReadFile(strings.TrimSpace(string(dir)) + "/schema.go")
	if err != nil {
		t.Fatal(err)
	}
	schema := gojsonschema.NewStringLoader(strings.Split(string(code), "`")[1])
	log := render(t, "sarif", Options{}, append(sampleResults(), saying("a b:[c](d)"))...)
	for text, valid := range map[string]bool{log: true, strings.Replace(log, `"startLine"`, `"firstLine"`, 1): false} {
		verdict, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		if verdict.Valid() != valid {
			t.Errorf("want valid %v, got %v", valid, verdict.Errors())
		}
	}
}
