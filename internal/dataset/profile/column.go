package profile

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// These bound the memory of one column.
const (
	sampleSize   = 4096
	mostDistinct = 1000
)

// column is the statistics of one feature. Those of Mean and below are for numbers only.
type column struct {
	row.Column
	Stage, Group, Definition string
	Count, Missing           int
	// Distinct stops at mostDistinct, and Overflowed says that there were more.
	Distinct   int
	Overflowed bool
	// Top is the commonest values, of those that Distinct counts.
	Top []bar

	Mean, Min, Max float64
	Quartiles      [3]float64
	Histogram      *histogram

	squares float64 // of the distances from the mean
	sample  []float64
	counts  map[row.Value]int
}

func (c *column) IsNumber() bool { return c.Type == row.Int || c.Type == row.Float }

func known(value row.Value) bool {
	return !value.Missing() && !math.IsNaN(value.Float()) && !math.IsInf(value.Float(), 0)
}

func (c *column) add(value row.Value, random *rand.Rand) {
	if !known(value) {
		c.Missing++
		return
	}
	c.Count++
	if len(c.counts) < mostDistinct || c.counts[value] > 0 {
		c.counts[value]++
	} else {
		c.Overflowed = true
	}
	if !c.IsNumber() {
		return
	}
	x := value.Float()
	if c.Count == 1 {
		c.Min, c.Max = x, x
	}
	c.Min, c.Max = min(c.Min, x), max(c.Max, x)
	distance := x - c.Mean // Welford's method
	c.Mean += distance / float64(c.Count)
	c.squares += distance * (x - c.Mean)
	if len(c.sample) < sampleSize {
		c.sample = append(c.sample, x)
	} else if place := random.IntN(c.Count); place < sampleSize {
		c.sample[place] = x
	}
}

// Deviation is the standard deviation of a sample, as pandas gives it.
func (c *column) Deviation() float64 { return math.Sqrt(c.squares / float64(max(c.Count-1, 1))) }

// settle ends the first pass.
func (c *column) settle() {
	c.Distinct, c.Top = len(c.counts), c.commonest()
	if len(c.sample) > 0 {
		slices.Sort(c.sample)
		for index := range c.Quartiles {
			place, between := math.Modf(float64((index+1)*(len(c.sample)-1)) / 4)
			below, above := c.sample[int(place)], c.sample[min(int(place)+1, len(c.sample)-1)]
			c.Quartiles[index] = below + between*(above-below)
		}
		c.Histogram = newHistogram(c)
	}
	c.sample, c.counts = nil, nil
}

func (c *column) commonest() []bar {
	const listed = 4
	if c.Type == row.Bool { // in one order, so that a colour means the same in every row
		yes := c.counts[row.BoolValue(true)]
		return []bar{{Name: "yes", Count: yes, Of: c.Count}, {Name: "no", Count: c.Count - yes, Of: c.Count, Rest: true}}
	}
	names := make(map[string]int, len(c.counts))
	for value, count := range c.counts {
		names[value.String()] += count
	}
	return commonest(names, c.Count, listed)
}

// Mode writes the commonest value of a number, or a dash if none repeats.
func (c *column) Mode() string {
	value, err := c.Type.Parse(c.Top[0].Name)
	if err != nil || c.Top[0].Count == 1 {
		return "–"
	}
	return c.Show(value.Float())
}

// Show writes one of the column's values.
func (c *column) Show(x float64) string {
	if c.Name == "timeStamp" {
		return time.Unix(int64(x), 0).UTC().Format(time.DateOnly)
	}
	return number(x)
}

// Outliers counts the values past Tukey's fences.
func (c *column) Outliers() int {
	if c.Histogram == nil {
		return 0
	}
	return c.Histogram.below + c.Histogram.above
}

// histogram spans a column's values between the fences, and counts those past either.
type histogram struct {
	Low, High    float64
	below, above int
	width        float64
	bins         []int
}

func newHistogram(c *column) *histogram {
	const mostBins, reach = 24, 1.5
	h := &histogram{Low: c.Min, High: c.Max}
	if spread := c.Quartiles[2] - c.Quartiles[0]; spread > 0 { // else any value but the usual one would be an outlier
		h.Low, h.High = max(c.Min, c.Quartiles[0]-reach*spread), min(c.Max, c.Quartiles[2]+reach*spread)
	}
	h.width, h.bins = cmp.Or((h.High-h.Low)/mostBins, 1), make([]int, mostBins)
	if c.Type == row.Int { // bins of unequally many integers would look like a comb
		h.Low, h.High = math.Ceil(h.Low), math.Floor(h.High)
		h.width = max(math.Ceil((h.High-h.Low+1)/mostBins), 1)
		h.bins = h.bins[:min(max(int((h.High-h.Low)/h.width)+1, 1), mostBins)]
	}
	return h
}

func (h *histogram) add(x float64) {
	switch {
	case x < h.Low:
		h.below++
	case x > h.High:
		h.above++
	default:
		h.bins[min(max(int((x-h.Low)/h.width), 0), len(h.bins)-1)]++
	}
}

// Paths draws the bins, and the outliers at either side, in a box 168 by 32.
func (h *histogram) Paths() (paths struct{ Bins, Outliers string }) {
	const left, span, height, widest, side = 12, 144, 32, 24, 5
	tallest := max(slices.Max(h.bins), h.below, h.above)
	draw := func(x, width float64, count int) string {
		if count == 0 {
			return ""
		}
		return "M" + decimal(x, 1) + " 32v-" + decimal(max(height*share(count, tallest), 1), 1) + "h" + decimal(width, 1) + "V32z"
	}
	step := min(span/float64(len(h.bins)), widest)
	var bins strings.Builder
	for index, count := range h.bins {
		bins.WriteString(draw(left+step*float64(index), step-1, count))
	}
	paths.Bins, paths.Outliers = bins.String(), draw(0, side, h.below)+draw(2*left+span-side, side, h.above)
	return paths
}
