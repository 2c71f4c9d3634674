package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/nn/weights"
)

// Load reads a model's tokenizer.json, or else the older vocab.txt, or vocab.json with merges.txt.
func Load(folder fs.FS) (*Tokenizer, error) {
	s, err := readSpec(folder)
	if err == nil {
		err = s.applyConfig(folder)
	}
	if err != nil {
		return nil, err
	}
	t, err := s.build()
	if err != nil {
		return nil, fmt.Errorf("cannot use the tokenizer: %w", err)
	}
	return t, nil
}

func readSpec(folder fs.FS) (*spec, error) {
	s := new(spec)
	err := weights.ReadJSON(folder, "tokenizer.json", s)
	if !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if s, err = readWordPiece(folder); errors.Is(err, fs.ErrNotExist) {
		s, err = readBPE(folder)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no tokenizer: it needs tokenizer.json, vocab.txt, or vocab.json with merges.txt")
	}
	if err != nil {
		return nil, err
	}
	var added map[string]int32
	err = optional(weights.ReadJSON(folder, "added_tokens.json", &added))
	for token, id := range added {
		if !slices.ContainsFunc(s.AddedTokens, func(t addedToken) bool { return t.ID == id }) {
			s.AddedTokens = append(s.AddedTokens, addedToken{ID: id, Content: token, Normalized: true})
		}
	}
	slices.SortFunc(s.AddedTokens, func(a, b addedToken) int { return cmp.Compare(a.ID, b.ID) })
	return s, err
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func readLines(folder fs.FS, name string) (lines []string, err error) {
	text, err := weights.ReadText(folder, name)
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return lines, err
}

func readWordPiece(folder fs.FS) (*spec, error) {
	lines, err := readLines(folder, "vocab.txt")
	vocab := vocabulary{}
	for id, token := range lines {
		if token != "" {
			vocab[token] = int32(id)
		}
	}
	return wordPieceSpec(vocab, true), err
}

func readBPE(folder fs.FS) (*spec, error) {
	var vocab vocabulary
	if err := weights.ReadJSON(folder, "vocab.json", &vocab); err != nil {
		return nil, err
	}
	lines, err := readLines(folder, "merges.txt")
	var merges []mergeRule
	for _, line := range lines {
		if line != "" && !strings.HasPrefix(line, "#version") {
			left, right, _ := strings.Cut(line, " ")
			merges = append(merges, mergeRule{left, right})
		}
	}
	return bpeSpec(vocab, merges), err
}

// applyConfig lets tokenizer_config.json overrule the other files, as transformers does.
func (s *spec) applyConfig(folder fs.FS) error {
	var ignored normalizer
	n := cmp.Or(s.Normalizer, &ignored)
	config := struct {
		Lowercase    *bool  `json:"do_lower_case"`
		StripAccents **bool `json:"strip_accents"`
		SpaceChinese *bool  `json:"tokenize_chinese_chars"`
		PrefixSpace  *bool  `json:"add_prefix_space"`
	}{&n.Lowercase, &n.StripAccents, &n.SpaceChinese, &s.PreTokenizer.PrefixSpace}
	return optional(weights.ReadJSON(folder, "tokenizer_config.json", &config))
}

// Save writes the files from which Load and transformers read the tokenizer of a model that takes maxLength ids.
func (t *Tokenizer) Save(folder string, maxLength int) error {
	config := map[string]any{"tokenizer_class": "PreTrainedTokenizerFast", "model_max_length": maxLength,
		"model_input_names": []string{"input_ids", "attention_mask"}}
	for role, id := range map[string]int32{"cls": t.Start, "sep": t.End, "pad": t.Pad, "mask": t.Mask, "unk": t.Unknown} {
		if id >= 0 {
			config[role+"_token"] = t.tokens[id]
		}
	}
	if t.spec.Model.Type == "BPE" {
		config["add_prefix_space"] = t.spec.PreTokenizer.PrefixSpace
	}
	return errors.Join(
		weights.WriteJSON(filepath.Join(folder, "tokenizer.json"), t.spec),
		weights.WriteJSON(filepath.Join(folder, "tokenizer_config.json"), config),
	)
}
