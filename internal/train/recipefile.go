package train

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/assay-scan/assay/internal/solidity/project"
)

//go:embed recipes/*.toml
var recipes embed.FS

// defaults lie under every recipe.
const defaults = `
seed = 1
read = "reachable"
pool = "mean"
new = { layers = 3, width = 192, heads = 3, inner = 384, vocabulary = 4096, dropout = 0.0 }
`

// mostCandidates keeps a grid from a typo's worth of years.
const mostCandidates = 1000

// document is a recipe as TOML has it, in which any key can be laid over another's.
type document = map[string]any

// Recipes returns the names of the built-in recipes.
func Recipes() (names []string) {
	entries, _ := recipes.ReadDir("recipes") // it is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	slices.Sort(names)
	return names
}

// LoadRecipe takes a built-in recipe's name or a file's path. Each setting, as key=value, is laid over it.
func LoadRecipe(name string, settings ...string) (*Recipe, error) {
	doc, err := readRecipe(name)
	if err != nil {
		return nil, within("recipe "+name, err)
	}
	for _, setting := range settings {
		key, text, given := strings.Cut(setting, "=")
		if !given {
			return nil, fmt.Errorf("the setting %q is not key=value", setting)
		}
		var parsed struct{ Value any }
		if toml.Unmarshal([]byte("value="+text), &parsed) != nil {
			parsed.Value = strings.TrimSpace(text) // a shell has taken the quotes
		}
		doc = overlay(doc, nested(key, parsed.Value))
	}
	recipe, err := decode(doc)
	if err == nil {
		_, err = recipe.candidates()
	}
	return recipe, within("recipe "+name, err)
}

func readRecipe(name string) (document, error) {
	raw, err := recipes.ReadFile("recipes/" + strings.ToLower(name) + ".toml")
	text := string(raw)
	if err != nil {
		if text, err = project.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no such file, and the built-in recipes are %s", strings.Join(Recipes(), ", "))
		} else if err != nil {
			return nil, err
		}
	}
	own, err := parse(text)
	if err != nil {
		return nil, err
	}
	under, err := parse(defaults)
	if base, given := own["base"]; given {
		if !slices.Contains(Recipes(), fmt.Sprint(base)) {
			return nil, fmt.Errorf("base must be one of %s", strings.Join(Recipes(), ", "))
		}
		under, err = readRecipe(fmt.Sprint(base))
		delete(own, "base")
	}
	return overlay(overlay(under, document{"name": strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))}), own), err
}

func parse(text string) (doc document, err error) {
	err = toml.Unmarshal([]byte(text), &doc)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return overlay(nil, doc), err
}

// nested spells out a key with dots.
func nested(key string, value any) document {
	first, rest, deeper := strings.Cut(strings.TrimSpace(key), ".")
	if deeper {
		value = nested(rest, value)
	}
	return document{first: value}
}

// overlay merges tables, and replaces all else. Keys may be in any letter case, with - for _.
func overlay(under, over document) document {
	merged := document{}
	maps.Copy(merged, under)
	for key, value := range over {
		key = strings.ToLower(strings.ReplaceAll(key, "-", "_"))
		if table, isTable := value.(document); isTable {
			below, _ := merged[key].(document)
			value = overlay(below, table)
		}
		merged[key] = value
	}
	return merged
}

func decode(doc document) (*Recipe, error) {
	text, err := toml.Marshal(doc)
	if err != nil {
		return nil, err
	}
	recipe := &Recipe{document: doc}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(recipe)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, fmt.Errorf("unknown key %q", strings.Join(unknown.Errors[0].Key(), "."))
	} else if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("%q has the wrong kind of value", strings.Split(string(text), "\n")[max(line-1, 0)])
	} else if err != nil {
		return nil, err
	}
	return recipe, recipe.check()
}

// String is the whole recipe in TOML.
func (r *Recipe) String() string {
	text, _ := toml.Marshal(r) // it was read from TOML
	return string(text)
}

// candidate is a recipe with one choice from its grid.
type candidate struct {
	*Recipe
	choice []string
}

func (r *Recipe) candidates() (all []candidate, err error) {
	if len(r.Grid) == 0 {
		return []candidate{{Recipe: r}}, nil
	}
	for _, table := range r.Grid {
		crossed := []candidate{{Recipe: &Recipe{document: r.document}}}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !strings.HasPrefix(key, "heads.") && key != "pool" && key != "tune" || len(table[key]) == 0 {
				return nil, fmt.Errorf("a grid takes lists of values for pool, tune and keys in quotes such as \"heads.main.rate\", and not %q", key)
			}
			if len(all)+len(crossed)*len(table[key]) > mostCandidates {
				return nil, fmt.Errorf("the grid has more than %d combinations", mostCandidates)
			}
			var next []candidate
			for _, c := range crossed {
				for _, value := range table[key] {
					doc := overlay(c.document, nested(key, value))
					next = append(next, candidate{&Recipe{document: doc}, append(slices.Clone(c.choice), fmt.Sprint(key, " = ", value))})
				}
			}
			crossed = next
		}
		all = append(all, crossed...)
	}
	for i := range all {
		if all[i].Recipe, err = decode(all[i].document); err != nil {
			return nil, within("with "+strings.Join(all[i].choice, ", "), err)
		}
	}
	return all, nil
}
