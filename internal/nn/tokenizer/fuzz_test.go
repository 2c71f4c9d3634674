package tokenizer

import (
	"encoding/json"
	"testing"
)

// FuzzTokenizer holds every tokenizer that loads to giving ids within its vocabulary, for any text.
func FuzzTokenizer(f *testing.F) {
	bpe, _ := TrainBPE(corpus, 270)
	pieces, _ := TrainWordPiece(corpus, 60, true)
	for _, words := range []*Tokenizer{bpe, pieces} {
		spec, err := json.Marshal(words.spec)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(spec), "balanceOf(owner)  <mask> [MASK] CAFÉ\u200b中\xff\n\n it's")
	}
	f.Fuzz(func(t *testing.T, spec, text string) {
		usable := []*Tokenizer{bpe, pieces}
		if loaded, err := Load(folderOf("tokenizer.json", spec)); err == nil {
			usable = append(usable, loaded)
		}
		for _, words := range usable {
			for _, window := range words.Windows(text, 16) {
				for _, id := range window {
					if len(window) > 16 || id < 0 || int(id) >= words.Size() {
						t.Fatalf("%q gives %v from a vocabulary of %d", text, window, words.Size())
					}
				}
			}
		}
	})
}
