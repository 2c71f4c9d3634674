package split

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

func population(size int) []record.Traits {
	random, all := rand.New(rand.NewPCG(1, 2)), make([]record.Traits, size)
	for index := range all {
		all[index] = record.Traits{ID: fmt.Sprint(index), Family: fmt.Sprint("f", random.IntN(1500)), Template: fmt.Sprint("t", random.IntN(1500)),
			Time: 1.5e9 + random.Int64N(1e8), Compiler: fmt.Sprintf("0.%d.%d", 4+random.IntN(5), random.IntN(25))}
	}
	return all
}

func plan(t *testing.T, all []record.Traits, options Options) *Splitter {
	t.Helper()
	s, err := Plan(row.Of(all...), options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestGroupsStayWholeAndSharesAreMet(t *testing.T) {
	all := population(5000)
	for by, group := range map[By]func(record.Traits) any{
		"":         func(c record.Traits) any { return c.Family },
		"Template": func(c record.Traits) any { return c.Template },
		ByTime:     func(c record.Traits) any { return c.Time / 86400 },
		ByCompiler: func(c record.Traits) any { return c.Compiler },
	} {
		s, parts, shares := plan(t, all, Options{By: by, Validation: 0.1, Test: 0.2}), map[any]string{}, map[string]float64{}
		for _, c := range all {
			if earlier, seen := parts[group(c)]; seen && earlier != s.Part(c) {
				t.Fatalf("by %s, %v is in two parts", by, group(c))
			}
			parts[group(c)] = s.Part(c)
			shares[s.Part(c)] += 1 / float64(len(all))
		}
		if math.Abs(shares[Validation]-0.1) > 0.03 || math.Abs(shares[Test]-0.2) > 0.03 || s.Warnings() != nil {
			t.Errorf("by %s: %v, %v", by, shares, s.Warnings())
		}
	}
}

func TestTheNewestAreTestedOn(t *testing.T) {
	all, rank := population(300), map[string]int{Train: 0, Validation: 1, Test: 2}
	byTime, byCompiler := plan(t, all, Options{By: ByTime, Validation: 0.2, Test: 0.2}), plan(t, all, Options{By: ByCompiler, Validation: 0.2, Test: 0.2})
	for _, a := range all {
		for _, b := range all {
			if a.Time < b.Time && rank[byTime.Part(a)] > rank[byTime.Part(b)] ||
				record.CompareReleases(a.Compiler, b.Compiler) < 0 && rank[byCompiler.Part(a)] > rank[byCompiler.Part(b)] {
				t.Fatalf("%+v is in a later part than %+v", a, b)
			}
		}
	}
}

func TestOnlyTheSeedMovesAFamily(t *testing.T) {
	all := population(1000)
	small, large, reseeded := plan(t, all[:100], Options{Test: 0.5}), plan(t, all, Options{Test: 0.5}), plan(t, all, Options{Test: 0.5, Seed: 1})
	moved := 0
	for _, c := range all[:100] {
		if small.Part(c) != large.Part(c) {
			t.Errorf("%+v moved as the data set grew", c)
		}
		if reseeded.Part(c) != large.Part(c) {
			moved++
		}
	}
	if moved < 25 {
		t.Errorf("another seed moved %d of 100", moved)
	}
}

func TestWhatFallsShortIsSaid(t *testing.T) {
	all := []record.Traits{{ID: "a", Compiler: "0.4.24"}, {ID: "b", Compiler: "0.8.1"}, {ID: "c", Compiler: "vyper:0.3.1"}, {ID: "d"}}
	s := plan(t, all, Options{By: ByCompiler, Validation: 0.25, Test: 0.25})
	if got := fmt.Sprintln(s.Part(all[0]), s.Part(all[1]), s.Part(all[2]), s.Part(all[3])); got != "train test train train\n" {
		t.Errorf("got %s", got)
	}
	if got := strings.Join(s.Warnings(), "\n"); !strings.Contains(got, "1 of 4 contracts have no known compiler") || !strings.Contains(got, "validation part has 0 of 4") {
		t.Errorf("got %s", got)
	}
	for _, options := range []Options{{By: ByTime, Test: 0.1}, {By: "year"}, {Test: 20}, {Test: -0.1}, {Test: math.NaN()}, {Test: 0.5, Validation: 0.5}} {
		if _, err := Plan(row.Of(all...), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
