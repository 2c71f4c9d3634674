package profile

import (
	"cmp"
	"hash/fnv"
	"io"
	"iter"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/record"
)

const (
	// groupsAtOnce bounds memory. More contracts than this are counted in several passes, each for a part of the keys.
	groupsAtOnce  = 1 << 16
	largestListed = 10
)

// uniqueness describes how contracts fall into groups: opcode templates, or clone families.
type uniqueness struct {
	// Contracts counts those whose group is known.
	Contracts, Groups int
	// Sizes counts contracts by the size of their group. The first is those that are alone.
	Sizes   []bar
	Largest []group
}

type group struct {
	bar
	hash    uint64
	Example record.Traits
}

// Factor is the share of contracts that are alone in their group.
func (u *uniqueness) Factor() float64 { return u.Sizes[0].Share() }

// Covered is the share of contracts in the largest groups.
func (u *uniqueness) Covered() (sum float64) {
	for _, g := range u.Largest {
		sum += g.Share()
	}
	return sum
}

func hashOf(key string) uint64 {
	digest := fnv.New64a()
	_, _ = io.WriteString(digest, key) // a hash never fails
	return digest.Sum64()
}

// countGroups counts exactly. It returns nil if no contract has a key.
func countGroups(traits iter.Seq2[record.Traits, error], total int, key func(record.Traits) string) (*uniqueness, error) {
	u := &uniqueness{Sizes: []bar{{Name: "alone"}, {Name: "2"}, {Name: "3 to 5"}, {Name: "6 to 20"}, {Name: "21 to 100"}, {Name: "over 100"}}}
	passes, sizes := uint64(total/groupsAtOnce+1), map[uint64]int{}
	for pass := range passes {
		clear(sizes)
		for t, err := range traits {
			if err != nil {
				return nil, err
			}
			if hash := hashOf(key(t)); key(t) != "" && hash%passes == pass {
				sizes[hash]++
			}
		}
		u.add(sizes)
	}
	if u.Contracts == 0 {
		return nil, nil
	}
	for index := range u.Sizes {
		u.Sizes[index].Of = u.Contracts
	}
	u.Sizes = scaled(u.Sizes)
	return u, u.findExamples(traits, key)
}

func (u *uniqueness) add(sizes map[uint64]int) {
	for hash, size := range sizes {
		u.Contracts += size
		u.Groups++
		class, _ := slices.BinarySearch([]int{1, 2, 5, 20, 100}, size)
		u.Sizes[class].Count += size
		if size > 1 {
			u.Largest = append(u.Largest, group{bar: bar{Count: size}, hash: hash})
			slices.SortFunc(u.Largest, func(a, b group) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.hash, b.hash)) })
			u.Largest = u.Largest[:min(len(u.Largest), largestListed)]
		}
	}
}

// findExamples names each of the largest groups, and gives it its first member.
func (u *uniqueness) findExamples(traits iter.Seq2[record.Traits, error], key func(record.Traits) string) error {
	left := len(u.Largest)
	for t, err := range traits {
		if err != nil || left == 0 {
			return err
		}
		hash := hashOf(key(t))
		if index := slices.IndexFunc(u.Largest, func(g group) bool { return g.hash == hash && g.Name == "" }); index >= 0 {
			g := &u.Largest[index]
			g.Name, g.Example, g.Of, g.Length = key(t), t, u.Contracts, share(g.Count, u.Largest[0].Count)
			left--
		}
	}
	return nil
}
