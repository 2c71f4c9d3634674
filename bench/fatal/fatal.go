// Package fatal ends a benchmark at its first error, since a figure that rests on one is worthless.
package fatal

import "log"

// Check ends the process on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a call that also gives a value.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
