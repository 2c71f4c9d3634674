package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Language returns what comes before the number in a value of Traits.Compiler: nothing for Solidity, or such as "vyper:".
func Language(release string) string { return release[:strings.IndexByte(release, ':')+1] }

// CompareReleases orders values of Traits.Compiler by their numbers, with Solidity's first.
func CompareReleases(a, b string) int {
	numbers := func(release string) (list []int) {
		for digits := range strings.FieldsFuncSeq(release, func(r rune) bool { return r < '0' || r > '9' }) {
			number, _ := strconv.Atoi(digits) // too many digits give the largest number
			list = append(list, number)
		}
		return list
	}
	return cmp.Or(strings.Compare(Language(a), Language(b)), slices.Compare(numbers(a), numbers(b)), strings.Compare(a, b))
}
