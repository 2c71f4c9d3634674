package tokenizer

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func load(t *testing.T, files ...string) *Tokenizer {
	t.Helper()
	words, err := Load(folderOf(files...))
	if err != nil {
		t.Fatal(err)
	}
	return words
}

func folderOf(files ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		folder[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return folder
}

func spell(words *Tokenizer, text, separator string) string {
	var tokens []string
	for _, id := range words.Encode(text) {
		tokens = append(tokens, words.Token(id))
	}
	return strings.Join(tokens, separator)
}

func checkSpellings(t *testing.T, words *Tokenizer, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := spell(words, text, "|"); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

const wordPieces = "[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\n[MASK]\r\nun\r\n##lock\r\n##l\r\n##ed\r\ncafe\r\n(\r\n$\r\n中\r\nUn\r\n"

func TestWordPiece(t *testing.T) {
	checkSpellings(t, load(t, "vocab.txt", wordPieces), map[string]string{
		"Unlocked(un$":                  "un|##lock|##ed|(|un|$",
		"unlockedx un":                  "[UNK]|un",
		"CAFÉ\u00a0u\u200bn中un":         "cafe|un|中|un",
		"un[MASK]un [mask]":             "un|[MASK]|un|[UNK]|[UNK]|[UNK]",
		"un" + strings.Repeat("l", 200): "[UNK]",
	})
	checkSpellings(t, load(t, "vocab.txt", wordPieces, "tokenizer_config.json", `{"do_lower_case": false}`, "added_tokens.json", `{"msg.sender": 14}`),
		map[string]string{"Unlock café unmsg.sender": "Un|##lock|[UNK]|un|msg.sender"})
}

func TestByteLevelWords(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\nb":           "a|\n|\n|b",
		"a\n\n  b  ":       "a|\n\n | b|  ",
		"x1 += 'it's' ;":   "x|1| +=| '|it|'s|'| ;",
		" \u00a0é\xff½ \t": " |\u00a0|é|\xff|½| \t",
	} {
		if got := strings.Join(slices.Collect(byteLevelWords(text)), "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestBPEMergesByRankThenFromTheLeft(t *testing.T) {
	vocab := `{"<s>": 0, "</s>": 1, "<mask>": 2, "a": 3, "b": 4, "Ġ": 5, "ab": 6, "aa": 7, "Ġaa": 8}`
	checkSpellings(t, load(t, "vocab.json", vocab, "merges.txt", "#version: 0.2\na b\na a\nĠ aa\n"), map[string]string{
		"aab aaa": "a|ab|Ġaa|a", "a  <mask> b<s>": "a|<mask>|Ġ|b|<s>",
	})
}

var corpus = slices.Values([]string{"balanceOf(owner) + balanceOf(other)", "owner = other; owner"})

func TestTrainedVocabulariesSurviveSaving(t *testing.T) {
	bpe, errBPE := TrainBPE(corpus, 1000)
	pieces, errPieces := TrainWordPiece(corpus, 1000, true)
	if errBPE != nil || errPieces != nil {
		t.Fatal(errBPE, errPieces)
	}
	for words, want := range map[*Tokenizer]string{bpe: "balanceOf|(|owner|)", pieces: "balanceof|(|owner|)"} {
		folder := t.TempDir()
		if err := words.Save(folder, 512); err != nil {
			t.Fatal(err)
		}
		loaded, err := Load(os.DirFS(folder))
		if err != nil {
			t.Fatal(err)
		}
		checkSpellings(t, words, map[string]string{"balanceOf(owner)": want})
		checkSpellings(t, loaded, map[string]string{"balanceOf(owner)": want})
	}
	if small, _ := TrainBPE(corpus, 265); small.Size() != 265 {
		t.Errorf("got %d tokens, want 265", small.Size())
	}
	if _, err := TrainBPE(corpus, 200); err == nil {
		t.Error("want an error for a vocabulary without room for the bytes")
	}
}

func TestBPELosesNoByteAndWindowsNoID(t *testing.T) {
	words, _ := TrainBPE(corpus, 300)
	random, spellings := rand.New(rand.NewPCG(1, 2)), byteSpellings()
	for range 300 {
		var text, want strings.Builder
		for range random.IntN(60) {
			b := []byte{byte(random.Uint32()), "owner \n'"[random.IntN(8)]}[random.IntN(2)]
			text.WriteByte(b)
			want.WriteString(spellings[b])
		}
		if got := spell(words, text.String(), ""); got != want.String() {
			t.Fatalf("%q gives %q", text.String(), got)
		}
		var joined []int32
		for _, window := range words.Windows(text.String(), 9) {
			if len(window) > 9 || window[0] != words.Start || window[len(window)-1] != words.End {
				t.Fatalf("got the window %v", window)
			}
			joined = append(joined, window[1:len(window)-1]...)
		}
		if !slices.Equal(joined, words.Encode(text.String())) {
			t.Fatalf("the windows of %q hold %v", text.String(), joined)
		}
	}
}

func TestWhatWouldGiveOtherIDsIsRefused(t *testing.T) {
	const byteLevel = `"pre_tokenizer": {"type": "ByteLevel"}, "post_processor": {"cls": ["a", 0], "sep": ["a", 0]}`
	for want, spec := range map[string]string{
		"Unigram":                   `"model": {"type": "Unigram", "vocab": [["a", 0]]}`,
		"pre-tokenizer Metaspace":   `"model": {"type": "BPE"}, "pre_tokenizer": {"type": "Metaspace"}`,
		"normalizer NFKC":           byteLevel + `, "model": {"type": "BPE"}, "normalizer": {"type": "NFKC"}`,
		"dropout":                   byteLevel + `, "model": {"type": "BPE", "dropout": 0.1}`,
		"no start and end":          byteLevel + `, "model": {"type": "BPE"}`,
		"out of range":              byteLevel + `, "model": {"type": "BPE", "vocab": {"a": -1}}`,
		`merge of "a" and "a" does`: byteLevel + `, "model": {"vocab": {"a": 0}, "merges": ["a a"]}`,
	} {
		if _, err := Load(folderOf("tokenizer.json", "{"+spec+"}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
