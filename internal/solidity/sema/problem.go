package sema

import (
	"cmp"
	"maps"
	"slices"
)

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
