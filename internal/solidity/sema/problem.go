package sema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// These limits, far past real code, keep the time of resolution in step with the size of the source.
const (
	mostMeanings  = 1024 // of one name in one scope
	mostAncestors = 256
	mostExporters = 50_000 // files that others import whole
	mostWaiting   = 64     // constants defined one by another; solc stops at 32
)

func pastLimit(what string, limit int) string {
	return fmt.Sprintf("more than %d %s: the rest are left out", limit, what)
}

// Problem is a name that could not be resolved, or a declaration that makes no sense.
type Problem struct {
	Offset  int32
	Message string
}

// problem keeps only the first place of each message: a missing name is one problem however often it is used.
func (u *Unit) problem(offset int32, message string) {
	u.problemsLock.Lock()
	defer u.problemsLock.Unlock()
	if u.problems == nil {
		u.problems = map[string]Problem{}
	}
	if known, ok := u.problems[message]; !ok || offset < known.Offset {
		u.problems[message] = Problem{offset, message}
	}
}

// Problems returns, in source order, the problems in the file's declarations and in the bodies resolved so far.
func (u *Unit) Problems() []Problem {
	u.problemsLock.Lock()
	defer u.problemsLock.Unlock()
	return slices.SortedFunc(maps.Values(u.problems), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Message, b.Message))
	})
}
