package nn

import (
	"cmp"
	"slices"
)

// packRows is enough rows to repay reading the weights, and few enough to stay in cache.
const packRows = 512

// Packs deals sequences into groups of about equal work, one for each pass, in a number that keeps
// the workers equally busy. A group lists indexes into lengths, and none is empty.
func Packs(lengths []int, workers int) [][]int {
	rows := 0
	for _, n := range lengths {
		rows += n
	}
	rounds := max(1, (rows+packRows*workers-1)/(packRows*workers))
	packs := make([][]int, min(rounds*workers, len(lengths)))
	work := make([]int, len(packs))
	for _, i := range longestFirst(lengths) {
		lightest := slices.Index(work, slices.Min(work))
		packs[lightest] = append(packs[lightest], i)
		work[lightest] += 1 + lengths[i] + lengths[i]*lengths[i]/1024 // attention grows with the square
	}
	return packs
}

// Pick returns the items at some indexes, such as those of a pack.
func Pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}

func longestFirst(lengths []int) []int {
	order := make([]int, len(lengths))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	return order
}
