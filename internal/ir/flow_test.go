package ir

import (
	"testing"

	"github.com/holiman/uint256"
)

// branching builds: require(allowed); if (cond) x = 5; else emit; read x.
func branching() (b *Builder, allowed, cond *Value, entry *Entry) {
	b, entry = NewBuilder(), &Entry{}
	allowed, cond = b.Param(0, 1), b.Param(1, 1)
	place := b.Place(b.Root(Persistent, &uint256.Int{}, 0))
	f := b.Begin(entry)
	f.Require(allowed)
	yes, no := f.Split(cond)
	f.State = yes
	f.Write(place, b.Int(5))
	f.State = no
	f.Record(Emit, nil)
	f.State = f.Join([]*State{yes, no}, true)
	f.Read(place)
	f.End()
	return b, allowed, cond, entry
}

func TestAJoinChoosesBetweenWhatEachPathLeft(t *testing.T) {
	b, _, cond, entry := branching()
	write, emit, read := entry.Ops[2], entry.Ops[3], entry.Ops[4]
	want := b.Select(cond, b.Int(5), b.Load(write.Place))
	if read.Value != want || len(entry.Final) != 1 || entry.Final[0].Value != want {
		t.Errorf("read %v and left %v, want %v", read.Value, entry.Final, want)
	}
	if later := write.Later(); later(emit) || !later(read) || write.Dominates(read) || !entry.Ops[0].Dominates(read) {
		t.Error("the branches are not ordered as written")
	}
	if route := b.Route(write.Block); route != cond {
		t.Errorf("the route to the write is %v, want %v without what is required", route, cond)
	}
}

func TestASuppositionRulesOutBlocks(t *testing.T) {
	b, allowed, cond, entry := branching()
	write, emit := entry.Ops[2].Block.Index, entry.Ops[3].Block.Index
	without := func(param *Value) []bool {
		return b.Suppose(FromInput, func(v *Value) *Value { return map[*Value]*Value{param: b.False}[v] }).Live(entry)
	}
	if live := without(cond); live[write] || !live[emit] || !live[0] {
		t.Errorf("with the condition false, live is %v", live)
	}
	if live := without(allowed); live[0] || live[emit] {
		t.Errorf("with the requirement false, live is %v", live)
	}
}
