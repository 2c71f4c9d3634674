package chain

import (
	"context"
	"fmt"

	"github.com/holiman/uint256"
)

// mostSlots bounds the requests that one hostile contract can cause.
const mostSlots = 200

// Slots reads one account's storage for the analysis, which takes a failure for an unknown value and goes on.
// It is not safe for concurrent use.
type Slots struct {
	// Err is the first failure. Nothing more is asked after it.
	Err error

	fetch func(Word) (Word, error)
	words map[uint256.Int]*uint256.Int
}

// Slots returns a reader of an account's storage.
func (s *State) Slots(ctx context.Context, account Address) *Slots {
	fetch := func(slot Word) (Word, error) { return s.Storage(ctx, account, slot) }
	return &Slots{fetch: fetch, words: map[uint256.Int]*uint256.Int{}}
}

// Read returns the content of a slot, if it is to be had.
func (s *Slots) Read(slot *uint256.Int) (*uint256.Int, bool) {
	if word, known := s.words[*slot]; known || s.Err != nil {
		return word, known
	}
	if len(s.words) == mostSlots {
		s.Err = fmt.Errorf("the contract needs more than %d slots of storage read", mostSlots)
		return nil, false
	}
	var word Word
	if word, s.Err = s.fetch(slot.Bytes32()); s.Err != nil {
		return nil, false
	}
	s.words[*slot] = new(uint256.Int).SetBytes32(word[:])
	return s.words[*slot], true
}
