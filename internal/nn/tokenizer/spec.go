package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// spec is the part of the tokenizer.json format that BERT's and RoBERTa's tokenizers use.
type spec struct {
	Version       string          `json:"version"`
	AddedTokens   []addedToken    `json:"added_tokens"`
	Normalizer    *normalizer     `json:"normalizer"`
	PreTokenizer  stage           `json:"pre_tokenizer"`
	PostProcessor postProcessor   `json:"post_processor"`
	Decoder       json.RawMessage `json:"decoder"`
	Model         model           `json:"model"`
}

type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"`
	Special    bool   `json:"special"`
}

type stage struct {
	Type        string `json:"type"`
	PrefixSpace bool   `json:"add_prefix_space"`
	TrimOffsets bool   `json:"trim_offsets"`
	UseRegex    *bool  `json:"use_regex,omitempty"`
}

type postProcessor struct {
	stage
	// BertProcessing and RobertaProcessing give a token and its id.
	Start []any `json:"cls,omitempty"`
	End   []any `json:"sep,omitempty"`
	// TemplateProcessing lists the pieces of a sequence.
	Single        []map[string]templatePiece `json:"single,omitempty"`
	Pair          json.RawMessage            `json:"pair,omitempty"`
	SpecialTokens json.RawMessage            `json:"special_tokens,omitempty"`
}

type templatePiece struct {
	ID     string `json:"id"`
	TypeID int    `json:"type_id"`
}

func (p *postProcessor) markers() (start, end string) {
	if len(p.Single) == 3 {
		return p.Single[0]["SpecialToken"].ID, p.Single[2]["SpecialToken"].ID
	}
	if len(p.Start) > 0 && len(p.End) > 0 {
		return fmt.Sprint(p.Start[0]), fmt.Sprint(p.End[0])
	}
	return "", ""
}

type model struct {
	Type         string      `json:"type"`
	Unknown      string      `json:"unk_token,omitempty"`
	Prefix       string      `json:"continuing_subword_prefix"`
	Suffix       string      `json:"end_of_word_suffix,omitempty"`
	LongestWord  int         `json:"max_input_chars_per_word,omitempty"`
	Dropout      float64     `json:"dropout,omitempty"`
	IgnoreMerges bool        `json:"ignore_merges,omitempty"`
	Vocab        vocabulary  `json:"vocab"`
	Merges       []mergeRule `json:"merges,omitzero"`
}

type vocabulary map[string]int32

func (v *vocabulary) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return errors.New("Unigram (SentencePiece) tokenizers are not supported, only WordPiece and byte-level BPE") //nolint:staticcheck // a name
	}
	return json.Unmarshal(data, (*map[string]int32)(v))
}

// mergeRule is written either as a pair or, in older files, as "left right".
type mergeRule [2]string

func (m *mergeRule) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	var both string
	err := json.Unmarshal(data, &both)
	m[0], m[1], _ = strings.Cut(both, " ")
	return err
}

// maxID is far above any real vocabulary, and keeps a damaged file from claiming gigabytes.
const maxID = 1 << 22

func (s *spec) build() (*Tokenizer, error) {
	if err := s.supported(); err != nil {
		return nil, err
	}
	t := &Tokenizer{spec: s, normalise: s.Normalizer.apply}
	if err := t.index(); err != nil {
		return nil, err
	}
	start, end := s.PostProcessor.markers()
	t.Start, t.End = s.id(start), s.id(end)
	t.Pad, t.Mask, t.Unknown = s.id("[PAD]", "<pad>"), s.id("[MASK]", "<mask>"), s.id(s.Model.Unknown, "<unk>")
	if t.Start < 0 || t.End < 0 {
		return nil, errors.New("it has no start and end tokens, such as [CLS] and [SEP], to put around a text")
	}
	if s.Model.Type == "WordPiece" {
		if t.Unknown < 0 {
			return nil, fmt.Errorf("its vocabulary lacks %s", s.Model.Unknown)
		}
		t.appendWords = newWordPiece(&s.Model, t.Unknown).appendWords
		return t, nil
	}
	b, err := newBPE(&s.Model, s.PreTokenizer.PrefixSpace)
	if err != nil {
		return nil, err
	}
	t.appendWords = b.appendWords
	return t, nil
}

// supported refuses every setting that would make the reference give other ids than this package does.
func (s *spec) supported() error {
	m := &s.Model
	if m.Type == "" { // older files leave it out
		m.Type = "WordPiece"
		if m.Merges != nil {
			m.Type = "BPE"
		}
	}
	switch kind := m.Type + " with the pre-tokenizer " + s.PreTokenizer.Type; {
	case kind != "WordPiece with the pre-tokenizer BertPreTokenizer" && kind != "BPE with the pre-tokenizer ByteLevel":
		return fmt.Errorf("%s is not supported, only BERT's WordPiece and byte-level BPE", kind)
	case s.Normalizer != nil && s.Normalizer.Type != "BertNormalizer":
		return fmt.Errorf("the normalizer %s is not supported", s.Normalizer.Type)
	case m.Type == "BPE" && (m.Prefix+m.Suffix != "" || m.Dropout != 0 || m.IgnoreMerges):
		return errors.New("BPE with subword affixes, dropout or ignore_merges is not supported")
	case m.Type == "BPE" && s.PreTokenizer.UseRegex != nil && !*s.PreTokenizer.UseRegex:
		return errors.New("BPE without use_regex is not supported")
	}
	for _, token := range s.AddedTokens {
		if token.SingleWord {
			return fmt.Errorf("single_word, set on the token %q, is not supported", token.Content)
		}
	}
	return nil
}

func (t *Tokenizer) index() error {
	var low, high int32
	for _, id := range t.spec.Model.Vocab {
		low, high = min(low, id), max(high, id)
	}
	for _, token := range t.spec.AddedTokens {
		low, high = min(low, token.ID), max(high, token.ID)
	}
	if low < 0 || high > maxID {
		return fmt.Errorf("its ids run from %d to %d, which is out of range", low, high)
	}
	t.tokens, t.special = make([]string, high+1), make([]bool, high+1)
	for token, id := range t.spec.Model.Vocab {
		t.tokens[id] = token
	}
	for _, token := range t.spec.AddedTokens {
		t.tokens[token.ID], t.special[token.ID] = token.Content, token.Special
		if token.Normalized {
			token.Content = t.normalise(token.Content)
			t.normalised.add(token)
		} else {
			t.raw.add(token)
		}
	}
	return nil
}

// id returns that of the first spelling that exists, or -1.
func (s *spec) id(spellings ...string) int32 {
	for _, spelling := range spellings {
		for _, token := range s.AddedTokens {
			if token.Content == spelling {
				return token.ID
			}
		}
		if id, found := s.Model.Vocab[spelling]; found && spelling != "" {
			return id
		}
	}
	return -1
}

var (
	wordPieceSpecials = []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
	bpeSpecials       = []string{"<s>", "<pad>", "</s>", "<unk>", "<mask>"}
)

// wordPieceSpec is BERT's tokenizer around a vocabulary.
func wordPieceSpec(vocab vocabulary, lowercase bool) *spec {
	s := &spec{
		Normalizer:   &normalizer{Type: "BertNormalizer", Clean: true, SpaceChinese: true, Lowercase: lowercase},
		PreTokenizer: stage{Type: "BertPreTokenizer"},
		Decoder:      json.RawMessage(`{"type": "WordPiece", "prefix": "##", "cleanup": true}`),
		Model:        model{Type: "WordPiece", Unknown: "[UNK]", Prefix: "##", LongestWord: 100, Vocab: vocab},
	}
	return s.withMarkers("BertProcessing", wordPieceSpecials, "[CLS]", "[SEP]")
}

// bpeSpec is RoBERTa's tokenizer around a vocabulary.
func bpeSpec(vocab vocabulary, merges []mergeRule) *spec {
	s := &spec{
		PreTokenizer: stage{Type: "ByteLevel", TrimOffsets: true},
		Decoder:      json.RawMessage(`{"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true}`),
		Model:        model{Type: "BPE", Vocab: vocab, Merges: append([]mergeRule{}, merges...)},
	}
	return s.withMarkers("RobertaProcessing", bpeSpecials, "<s>", "</s>")
}

func (s *spec) withMarkers(processor string, specials []string, start, end string) *spec {
	s.Version = "1.0"
	for _, token := range specials {
		if id, found := s.Model.Vocab[token]; found {
			s.AddedTokens = append(s.AddedTokens, addedToken{ID: id, Content: token, Special: true, StripLeft: token == "<mask>"})
		}
	}
	s.PostProcessor = postProcessor{stage: stage{Type: processor}, Start: []any{start, s.id(start)}, End: []any{end, s.id(end)}}
	return s
}
