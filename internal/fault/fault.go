// Package fault keeps a bug that one input meets from costing any other result.
package fault

import "fmt"

// Error is a panic that was contained.
type Error struct{ Value any }

func (e *Error) Error() string {
	return fmt.Sprintf("assay failed, which is a bug in assay: %v", e.Value)
}

// Contain runs work, and returns its panic as an *Error.
func Contain(work func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Error{value}
		}
	}()
	work()
	return nil
}
