package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

// contracts writes files of distinct families. Half let anyone destroy them, and their table calls that "doomed".
func contracts(t *testing.T, withTable bool) string {
	t.Helper()
	folder, table := t.TempDir(), "file,doomed,split\n"
	for i := range 60 {
		last := "function stamp() external view returns (uint) { return block.number; }"
		if i%2 == 1 {
			last = "function close() external { selfdestruct(payable(msg.sender)); }"
		}
		name := fmt.Sprintf("c%d.sol", i)
		write(t, filepath.Join(folder, name), fmt.Sprintf(`pragma solidity ^0.8.0;
contract C { uint total;
function set(uint a%s%s) external { total = a; }
%s
}`, strings.Repeat(", bool", i%7), strings.Repeat(", address", i/7), last))
		table += fmt.Sprintf("%s,%d,%s\n", name, i%2, []string{"train", "train", "train", "validation", "test"}[i%5])
	}
	if withTable {
		write(t, filepath.Join(folder, "labels.csv"), table)
	}
	return folder
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// tiny is a built-in recipe on a new encoder that trains in a moment.
func tiny(t *testing.T, name string, settings ...string) *Recipe {
	t.Helper()
	recipe, err := LoadRecipe(name, append([]string{"encoder=new", "new={layers=1,width=32,heads=2,inner=32,vocabulary=400}"}, settings...)...)
	if err != nil {
		t.Fatal(err)
	}
	return recipe
}

func run(t *testing.T, recipe *Recipe, folder string) (output string, card *Card) {
	t.Helper()
	output = filepath.Join(t.TempDir(), "model")
	card, err := Run(t.Context(), recipe, Options{Folders: []string{folder}, Output: output, Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	return output, card
}

func scan(t *testing.T, model, path string) assay.Result {
	t.Helper()
	scanner, err := assay.New(assay.Options{Model: model})
	if err != nil {
		t.Fatal(err)
	}
	return nntest.Must(scanner.Scan(t.Context(), assay.Path(path)))[0]
}

func TestEachKindOfHeadLearnsAndScans(t *testing.T) {
	folder := contracts(t, true)
	quick := []string{"heads.main.kind=vulnerability", "heads.main.epochs=25", "heads.main.batch=12", "heads.main.rate=0.01", "grid=[]"}
	intent := []string{"heads.main.chunk=20", "heads.main.units=16", "heads.main.balanced={rounds=2,epochs=2}"}
	for name, recipe := range map[string]*Recipe{
		"belt":           tiny(t, "belt", append(quick, "pool=mean")...),
		"belt, frozen":   tiny(t, "belt", append(quick, "pool=max", "tune=false", "heads.main.pool=attention", "heads.main.standardise=true")...),
		"smartintent":    tiny(t, "smartintent", slices.Concat(quick, intent)...),
		"smartintent-v1": tiny(t, "smartintent-v1", slices.Concat(quick, intent, []string{"heads.main.highlight={clusters=2,scale=2.0}"})...),
		"lstm":           tiny(t, "smartintent", slices.Concat(quick, intent, []string{"heads.main.reader=lstm"})...),
		"cnn":            tiny(t, "smartintent", slices.Concat(quick, intent, []string{"heads.main.reader=cnn", "heads.main.pool=max"})...),
		"classifier":     tiny(t, "classifier", append(quick, "heads.main.hidden=16")...),
	} {
		t.Run(name, func(t *testing.T) {
			model, card := run(t, recipe, folder)
			if test := card.Trials[0].Heads[0].Test; test.Rows != 12 || test.Macro.F1 != 1 {
				t.Errorf("on the test split: %+v", test)
			}
			safe, doomed := scan(t, model, filepath.Join(folder, "c4.sol")), scan(t, model, filepath.Join(folder, "c9.sol"))
			if !(safe.Scores["doomed"] < 0.5 && doomed.Scores["doomed"] >= 0.5) {
				t.Errorf("the scores are %v and %v", safe.Scores, doomed.Scores)
			}
		})
	}
}

func TestRulesLabelPretrainingAndHeadsAndTheModelPointsAtTheFunction(t *testing.T) {
	folder := contracts(t, false)
	encoder, card := run(t, tiny(t, "encoder", "pretrain={epochs=6,batch=16,rate=0.01}"), folder)
	if points := card.Curves[0].Points; !(points[len(points)-1].HeldOut < 0.8*points[0].HeldOut) {
		t.Errorf("the held-out loss went %v", points)
	}
	if _, err := assay.New(assay.Options{Model: encoder}); err == nil || !strings.Contains(err.Error(), "only an encoder") {
		t.Errorf("scanning with an encoder: %v", err)
	}
	recipe := tiny(t, "default", "heads.vulnerabilities={epochs=30,batch=12,rate=0.01,hidden=16,units=16}", "heads.intents={epochs=5,batch=12,rate=0.01,hidden=16,units=16}")
	recipe.Encoder = encoder
	model, _ := run(t, recipe, folder)
	result := scan(t, model, filepath.Join(folder, "c9.sol"))
	if weighed := result.Weighed["access_control"]; len(result.Scores) != 19 || len(weighed) != 1 || weighed[0].Location.Function != "close" {
		t.Errorf("the scores are %v, and these weigh: %v", result.Scores, result.Weighed)
	}
	if text := string(nntest.Must(os.ReadFile(filepath.Join(model, cardFile)))); strings.Contains(text, filepath.Dir(folder)) || !strings.Contains(text, "access_control") {
		t.Errorf("the card is\n%s", text)
	}
}

func TestTheGridKeepsTheBestOnValidation(t *testing.T) {
	grid := `grid=[{"heads.main.rate"=[1e-9,0.01,1e-8]}]`
	_, card := run(t, tiny(t, "classifier", grid, "heads.main={hidden=16,batch=12,calibrate=false}"), contracts(t, true))
	if len(card.Trials) != 3 || card.Best != 1 || card.Trials[1].Choice != "heads.main.rate = 0.01" {
		t.Errorf("kept %d of %+v", card.Best, card.Trials)
	}
}

func TestAStoppedRunResumesToTheSameModel(t *testing.T) {
	folder, recipe := contracts(t, true), tiny(t, "classifier", "heads.main={hidden=16,batch=12}")
	_, unbroken := run(t, recipe, folder)
	ctx, cancel := context.WithCancel(t.Context())
	var steps []int
	options := Options{Folders: []string{folder}, Output: filepath.Join(t.TempDir(), "model"), Workers: 2, Progress: func(step Step) {
		if step.Stage == "main" {
			if steps = append(steps, step.Done); step.Done == 10 {
				cancel()
			}
		}
	}}
	if _, err := Run(ctx, recipe, options); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := os.Stat(options.Output); err == nil {
		t.Error("a stopped run left a model")
	}
	resumed := nntest.Must(Run(t.Context(), recipe, options))
	if resumed.Model != unbroken.Model || len(steps) != 18 || !slices.Equal(resumed.Curves[0].Points, unbroken.Curves[0].Points) {
		t.Errorf("got %s after the steps %v, want %s", resumed.Model, steps, unbroken.Model)
	}
	if left := nntest.Must(os.ReadDir(filepath.Dir(options.Output))); len(left) != 1 {
		t.Errorf("left %v", left)
	}

	if _, err := Run(t.Context(), recipe, options); err == nil || !strings.Contains(err.Error(), "--replace") {
		t.Errorf("over a model: %v", err)
	}
	options.Replace = true
	nntest.Must(Run(t.Context(), recipe, options))
	write(t, filepath.Join(options.Output, "notes.txt"), "mine")
	if _, err := Run(t.Context(), recipe, options); err == nil || !strings.Contains(err.Error(), "did not write") {
		t.Errorf("over a user's file: %v", err)
	}
}

func TestAFamilyLiesInOneSplit(t *testing.T) {
	c := &corpus{examples: []*example{{family: "0"}, {family: "0", split: testSplit}}}
	for i := range 2000 {
		c.examples = append(c.examples, &example{family: fmt.Sprint(i % 500)}, &example{family: fmt.Sprint(i % 500), renamed: true})
	}
	if err := c.divide(3); err != nil {
		t.Fatal(err)
	}
	splitOf, originals := map[string]string{"0": testSplit}, 0
	for _, e := range c.examples {
		if first, known := splitOf[e.family]; known && first != e.split || e.renamed && e.split != trainSplit {
			t.Fatalf("%+v, and its family is in %s", e, first)
		}
		if splitOf[e.family] = e.split; !e.renamed {
			originals++
		}
	}
	if held := len(c.in(testSplit)); originals != 1500 || held < 100 || held > 200 {
		t.Errorf("%d files, %d of them for the test", originals, held)
	}
}

func TestCalibrationFindsTheTrueScaleAndShift(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cases := make([]outcome, 20_000)
	for i := range cases {
		logit := 6 * random.NormFloat64()
		cases[i] = outcome{float32(logit), random.Float64() < 1/(1+math.Exp(-0.4*logit+1))}
	}
	if scale, shift := calibrate(cases); math.Abs(scale-0.4) > 0.02 || math.Abs(shift+1) > 0.06 {
		t.Errorf("got %g and %g", scale, shift)
	}
}

func TestRecipesAreReadAsTypedOrRefusedWithTheCause(t *testing.T) {
	for _, name := range Recipes() {
		recipe, path := nntest.Must(LoadRecipe(name)), filepath.Join(t.TempDir(), "printed.toml")
		write(t, path, recipe.String())
		if again, err := LoadRecipe(path); err != nil || again.String() != recipe.String() {
			t.Errorf("%s does not survive printing: %v", name, err)
		}
	}
	path := filepath.Join(t.TempDir(), "mine.toml")
	write(t, path, "\ufeffBase = 'belt'\r\n\r\n[Heads.main]\r\nWeight-Decay = 0.5\r\n")
	if recipe, err := LoadRecipe(path); err != nil || recipe.Name != "mine" || recipe.Heads["main"].WeightDecay != 0.5 || !recipe.Tune {
		t.Errorf("got %v, %v", recipe, err)
	}
	for setting, want := range map[string]string{
		"heads.main.epoch=3": `unknown key "heads.main.epoch"`, "heads.main.epochs=many": "wrong kind of value",
		"heads.main.pool=final": "no final state", "read=all": "unknown view", "tune": "not key=value",
		"heads.main.batch=0": "must be above 0", `grid=[{seed=[1,2]}]`: `not "seed"`, `grid=[{"heads.main.loss"=["l2"]}]`: "unknown loss",
	} {
		if _, err := LoadRecipe("belt", setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", setting, err, want)
		}
	}
}

func TestEvaluationLeavesOutWhatTrainingDrewForItself(t *testing.T) {
	folder, table := contracts(t, false), "file,doomed\n"
	for i := range 60 {
		table += fmt.Sprintf("c%d.sol,%d\n", i, i%2)
	}
	write(t, filepath.Join(folder, "labels.csv"), table)
	model, card := run(t, tiny(t, "classifier", "heads.main={hidden=16,epochs=1}"), folder)
	evaluation := nntest.Must(nntest.Must(assay.New(assay.Options{Model: model})).Evaluate(t.Context(), folder, assay.EvalOptions{}))
	if held := card.Splits[2].Files; evaluation.Split != testSplit || evaluation.Files != held || held == 0 {
		t.Errorf("it scored %d files of the split %s, and training held out %d", evaluation.Files, evaluation.Split, held)
	}
}

func TestTablesAreHeldToTheirSplitsAndFamilies(t *testing.T) {
	folder := contracts(t, false)
	train := func(row func(i int) string) (*Card, error) {
		table := []byte("file,doomed,family,split\n")
		for i := range 60 {
			table = fmt.Appendf(table, "c%d.sol,%d,%s\n", i, i%2, row(i))
		}
		write(t, filepath.Join(folder, "labels.csv"), string(table))
		return Run(t.Context(), tiny(t, "classifier", "heads.main={hidden=16,epochs=1}"), Options{Folders: []string{folder}, Output: t.TempDir()})
	}
	card, err := train(func(i int) string { return []string{"F,test", "F,", fmt.Sprint(i, ",train")}[min(i, 1)+i/20%2] })
	if err != nil || card.Splits[2].Files != 40 || card.Splits[1].Files == 0 {
		t.Errorf("got %+v, %v", card, err)
	}
	if _, err := train(func(i int) string { return []string{",train", ",trian"}[i%2] }); err == nil || !strings.Contains(err.Error(), `"trian"`) {
		t.Errorf("a mistyped split: %v", err)
	}
}

func TestARateThatRuinsTheWeightsWritesNoModel(t *testing.T) {
	for _, rate := range []string{"1e5", "1e12"} {
		recipe := tiny(t, "classifier", "heads.main={hidden=16,batch=12,weight_decay=0.0,rate="+rate+"}")
		options := Options{Folders: []string{contracts(t, true)}, Output: filepath.Join(t.TempDir(), "model")}
		_, err := Run(t.Context(), recipe, options)
		if _, absent := os.Stat(options.Output); err == nil || !strings.Contains(err.Error(), "lower the learning rate") || absent == nil {
			t.Errorf("at %s: %v", rate, err)
		}
	}
}
