package profile

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// table reads rows such as "1,,0" into columns of one type.
func table(t *testing.T, kind row.Type, header string, lines ...string) (parsed row.Table) {
	t.Helper()
	for name := range strings.SplitSeq(header, ",") {
		parsed.Columns = append(parsed.Columns, row.Column{Name: name, Type: kind})
	}
	rows := make([]row.Row, len(lines))
	for index, line := range lines {
		for cell := range strings.SplitSeq(line, ",") {
			value, err := kind.Parse(cell)
			if err != nil {
				t.Fatal(err)
			}
			rows[index] = append(rows[index], value)
		}
	}
	parsed.Rows = row.Of(rows...)
	return parsed
}

// computed also checks that the page can be written.
func computed(t *testing.T, in Input) *profile {
	t.Helper()
	var text strings.Builder
	p, err := compute(in)
	if err = errors.Join(err, Write(&text, in)); err != nil {
		t.Fatal(err)
	}
	for _, flaw := range []string{"NaN", "Inf", "ZgotmplZ"} {
		if _, after, found := strings.Cut(text.String(), flaw); found {
			t.Errorf("the page has %s%.40s", flaw, after)
		}
	}
	return p
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func counts(bars []bar) (list []string) {
	for _, b := range bars {
		list = append(list, fmt.Sprintf("%s:%d/%d", b.Name, b.Count, b.Of))
	}
	return list
}

func TestStatisticsOfAColumn(t *testing.T) {
	p := computed(t, Input{Tables: []Table{{"pre", table(t, row.Int, "contractID,Lines,Runs,gas", "1,2,0,", "2,2,0,", "3,4,0,", "4,5,0,", "5,7,9,", "6,100,0,", "7,,0,")}}})
	lines := p.Columns()[0]
	expect(t, "Lines source-metrics 6 1 5 2", lines.Name, lines.Group, lines.Count, lines.Missing, lines.Distinct, lines.Mode())
	expect(t, "20 39.24 2 [2.5 4.5 6.5] 100", number(lines.Mean), decimal(lines.Deviation(), 2), lines.Min, lines.Quartiles, lines.Max)
	expect(t, "[2 0 1 1 0 1 0 0 0 0 0]", lines.Histogram.bins)
	expect(t, "[pre · Lines:1/6] [:8/21]", counts(p.Outliers()), counts([]bar{p.Missing()}))
}

func TestLongColumnsAreSampled(t *testing.T) {
	const rows = 10 * sampleSize
	p := computed(t, Input{Tables: []Table{{"pre", row.Table{Columns: []row.Column{{Name: "x", Type: row.Float}}, Rows: func(yield func(row.Row, error) bool) {
		for n := 0; n < rows && yield(row.Row{row.FloatValue(float64(n))}, nil); n++ {
			continue
		}
	}}}}})
	c := p.Columns()[0]
	for index, quartile := range c.Quartiles {
		if math.Abs(quartile/rows-float64(index+1)/4) > 0.03 {
			t.Errorf("the quartiles are %v", c.Quartiles)
		}
	}
	expect(t, "1000 true 4096 40959", c.Distinct, c.Overflowed, p.Sample(), c.Max)
}

func TestLabelsArePairedWhereBothWereAssessed(t *testing.T) {
	p := computed(t, Input{
		Labels: table(t, row.Bool, "A,B,C", "1,1,0", "1,0,0", "1,0,0", "1,0,0", "0,0,0", "0,0,0", "1,,0"),
		Votes:  table(t, row.Bool, "Slither_1,Slither_2,assay_1", "0,,1", ",0,0", ",,1", ",,"),
	})
	labels := p.Labels
	expect(t, "[A:5/7 B:1/6 C:0/7] [0:2/7 1:4/7 2:1/7] [B:1/7]", counts(labels.Positives), counts(labels.PerContract), counts(labels.Unassessed()))
	given, lift := labels.CoOccurrence(), labels.Lift()
	expect(t, "0.25 1.00 0.00 true", given[0].Cells[1].Text, given[1].Cells[0].Text, given[0].Cells[2].Text, given[2].Cells[0].Text == "")
	expect(t, "1.50 1.50 true", lift[0].Cells[1].Text, lift[1].Cells[0].Text, lift[0].Cells[2].Text == "")
	expect(t, "0.0195", number(lift[0].Cells[1].Heat)) // one contract is a tenth of what tells
	expect(t, "[Slither, assay:2/4 assay:1/4 none:1/4]", counts(p.ToolSets))
}

func TestYearsAndCompilers(t *testing.T) {
	in := func(year int) int64 { return time.Date(year, time.December, 31, 23, 0, 0, 0, time.UTC).Unix() }
	p := computed(t, Input{Traits: row.Of(record.Traits{Time: in(2020), Compiler: "0.8.10"}, record.Traits{Time: in(2018), Compiler: "0.8.9"},
		record.Traits{Time: in(2020), Compiler: "0.4.24"}, record.Traits{})})
	var years []string
	for _, y := range p.Years {
		years = append(years, fmt.Sprint(y.Name, ":", y.Count, "/", y.Running))
	}
	expect(t, "[2018:1/1 2019:0/1 2020:2/3] 1", years, p.Undated)
	expect(t, "[0.4:1/3 0.8:2/3] [0.4.24:1/3 0.8.9:1/3 0.8.10:1/3]", counts(p.Series), counts(p.Releases))
}

func TestUniquenessIsExactInSeveralPasses(t *testing.T) {
	const total = groupsAtOnce + 100
	u, err := countGroups(func(yield func(record.Traits, error) bool) {
		for n := range total {
			template := fmt.Sprint(n)
			if n < 33 {
				template = []string{"large", "small", ""}[n/30+n/32]
			}
			if !yield(record.Traits{ID: fmt.Sprint("c", n), Template: template}, nil) {
				return
			}
		}
	}, total, func(c record.Traits) string { return c.Template })
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "65635 65605 true", u.Contracts, u.Groups, u.Factor() == 65603.0/65635)
	expect(t, "2 large 30 c0 small 2 c30", len(u.Largest), u.Largest[0].Name, u.Largest[0].Count, u.Largest[0].Example.ID, u.Largest[1].Name, u.Largest[1].Count, u.Largest[1].Example.ID)
}

func TestEmptyAndExtremeTables(t *testing.T) {
	expect(t, "0", computed(t, Input{}).Contracts)
	expect(t, "0", computed(t, Input{Tables: []Table{{"pre", table(t, row.Int, "a")}}, Labels: table(t, row.Bool, "A"), Votes: table(t, row.Bool, "a_1")}).Contracts)
	p := computed(t, Input{Tables: []Table{
		{"pre", table(t, row.Float, "a,b", "NaN,1", "Inf,1", "1e77,1", "-1e-300,1")},
		{"post", table(t, row.Int, "timeStamp", "9223372036854775807", "-9223372036854775808", "0")},
	}})
	expect(t, "2", p.Columns()[0].Missing)
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `"'></title></style><script>x()</script><img src=//h>` + "\u202e"
	twin := record.Traits{ID: hostile, Name: hostile, Family: hostile, Template: hostile, Compiler: hostile}
	var text strings.Builder
	err := Write(&text, Input{Title: hostile, Traits: row.Of(twin, twin), Tables: []Table{{hostile, table(t, row.Category, hostile, hostile)}},
		Labels: table(t, row.Bool, hostile+",B", "1,1"), Votes: table(t, row.Bool, hostile, "1")})
	document, parseErr := html.Parse(strings.NewReader(text.String()))
	if err != nil || parseErr != nil {
		t.Fatal(err, parseErr)
	}
	shown := 0
	for node := range document.Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, "<script>x()</script>") {
			shown++
		}
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img" || node.Data == "link") {
			t.Errorf("the page has the element %s", node.Data)
		}
		for _, attribute := range node.Attr {
			if attribute.Key == "src" || attribute.Key == "href" && !strings.HasPrefix(attribute.Val, "#") {
				t.Errorf("the page refers to %s", attribute.Val)
			}
		}
	}
	if shown < 10 || strings.Contains(text.String(), "\u202e") {
		t.Errorf("the text is shown %d times, or its direction mark was kept", shown)
	}
}

func TestAFailedStreamWritesNothing(t *testing.T) {
	broken, labels := errors.New("broken"), table(t, row.Bool, "A")
	labels.Rows = func(yield func(row.Row, error) bool) { yield(nil, broken) }
	var text strings.Builder
	if err := Write(&text, Input{Labels: labels}); !errors.Is(err, broken) || text.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, text.Len())
	}
}

func TestFiguresAreReadable(t *testing.T) {
	expect(t, "0 0.0123 1.23e-4 -123,457 1.23e6 1.00e21", number(0), number(0.01234), number(0.0001234), number(-123456.7), number(1234567), number(1e21))
	expect(t, "0% <0.1% 84.5% >99.9% 100%", percent(0), percent(1e-5), percent(0.8453), percent(0.99999), percent(1))
}
