package bert

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"github.com/assay-scan/assay/internal/nn/weights"
)

// Family is the model_type in config.json.
type Family string

// The families. CodeBERT and SmartBERT are RoBERTa.
const (
	BERT       Family = "bert"
	DistilBERT Family = "distilbert"
	RoBERTa    Family = "roberta"
)

// Config is the shape of an encoder.
type Config struct {
	Family                      Family
	Layers, Width, Heads, Inner int
	Vocabulary                  int
	// Positions is the number of position vectors, which for RoBERTa is a little more than MaxLength.
	Positions int
	// TokenTypes is 0 for DistilBERT. Only the first type is used.
	TokenTypes                int
	Pad                       int
	Epsilon                   float64
	Dropout, AttentionDropout float64
	// Tied says that the head for masked words shares the word vectors.
	Tied bool

	others map[string]any // what else config.json held, to be saved again
}

// Compact is an encoder small enough to train on a laptop and to ship in a program.
// New fills in what depends on the tokenizer.
func Compact() Config {
	return Config{
		Family: BERT, Layers: 4, Width: 256, Heads: 4, Inner: 1024, Positions: 512, TokenTypes: 1,
		Epsilon: 1e-5, Dropout: 0.1, AttentionDropout: 0.1, Tied: true,
	}
}

// MaxLength is the longest sequence that the encoder reads at once.
func (c *Config) MaxLength() int { return c.Positions - c.firstPosition() }

func (c *Config) firstPosition() int {
	if c.Family == RoBERTa {
		return c.Pad + 1
	}
	return 0
}

// fields maps the keys of config.json to c.
func (c *Config) fields() map[string]any {
	fields := map[string]any{
		"model_type": &c.Family, "vocab_size": &c.Vocabulary, "max_position_embeddings": &c.Positions,
		"pad_token_id": &c.Pad, "tie_word_embeddings": &c.Tied,
	}
	if c.Family == DistilBERT {
		maps.Copy(fields, map[string]any{
			"n_layers": &c.Layers, "dim": &c.Width, "n_heads": &c.Heads, "hidden_dim": &c.Inner,
			"dropout": &c.Dropout, "attention_dropout": &c.AttentionDropout,
		})
		return fields
	}
	maps.Copy(fields, map[string]any{
		"num_hidden_layers": &c.Layers, "hidden_size": &c.Width, "num_attention_heads": &c.Heads, "intermediate_size": &c.Inner,
		"hidden_dropout_prob": &c.Dropout, "attention_probs_dropout_prob": &c.AttentionDropout,
		"type_vocab_size": &c.TokenTypes, "layer_norm_eps": &c.Epsilon,
	})
	return fields
}

// distilEpsilon is fixed by DistilBERT's code, and is the default of the others.
const distilEpsilon = 1e-12

// defaults are those of transformers.
func defaults(family Family) Config {
	c := Config{
		Family: family, Layers: 12, Width: 768, Heads: 12, Inner: 3072, Vocabulary: 30522, Positions: 512, TokenTypes: 2,
		Epsilon: distilEpsilon, Dropout: 0.1, AttentionDropout: 0.1, Tied: true,
	}
	switch family {
	case DistilBERT:
		c.Layers, c.TokenTypes = 6, 0
	case RoBERTa:
		c.Vocabulary, c.Pad = 50265, 1
	}
	return c
}

func readConfig(folder fs.FS) (Config, error) {
	var all map[string]any
	if err := weights.ReadJSON(folder, "config.json", &all); err != nil {
		return Config{}, err
	}
	family, _ := all["model_type"].(string)
	c := defaults(Family(family))
	c.others = all
	if err := c.checkFamily(); err != nil {
		return c, err
	}
	for key, only := range map[string]any{
		"hidden_act": "gelu", "activation": "gelu", "position_embedding_type": "absolute", "is_decoder": false,
	} {
		if value := cmp.Or(all[key], only); value != only {
			return c, fmt.Errorf("config.json sets %s to %v; only %v is supported", key, value, only)
		}
	}
	for key, field := range c.fields() {
		if all[key] != nil && !assign(field, all[key]) {
			return c, fmt.Errorf("config.json sets %s to %#v, which is the wrong kind of value", key, all[key])
		}
	}
	return c, c.check()
}

func assign(field, value any) (ok bool) {
	switch field := field.(type) {
	case *int:
		number, isNumber := value.(float64)
		*field = int(number)
		return isNumber && float64(*field) == number
	case *float64:
		*field, ok = value.(float64)
	case *bool:
		*field, ok = value.(bool)
	case *Family:
		return true
	}
	return ok
}

func (c *Config) checkFamily() error {
	if _, known := namings[c.Family]; !known {
		return fmt.Errorf("the architecture (model_type) %q is not supported: use a bert, distilbert or roberta model", c.Family)
	}
	return nil
}

func (c *Config) check() error {
	switch {
	case min(c.Layers, c.Width, c.Heads, c.Inner, c.Vocabulary, c.MaxLength()-2) < 1 || c.Pad < 0:
		return errors.New("the encoder's sizes must be positive")
	case c.Family != DistilBERT && c.TokenTypes < 1:
		return errors.New("the encoder needs at least one token type")
	case c.Width%c.Heads != 0:
		return fmt.Errorf("the encoder's width, %d, is not a multiple of its %d heads", c.Width, c.Heads)
	case min(c.Dropout, c.AttentionDropout) < 0 || max(c.Dropout, c.AttentionDropout) >= 1 || c.Epsilon <= 0:
		return errors.New("dropout must be from 0 to below 1, and the layer norm's epsilon positive")
	}
	return c.checkFamily()
}

// matrixWeights is a float so that absurd sizes cannot overflow it.
func (c *Config) matrixWeights() float64 {
	width := float64(c.Width)
	tables := float64(c.Vocabulary) + float64(c.Positions) + float64(c.TokenTypes)
	return width * (tables + float64(c.Layers)*(4*width+2*float64(c.Inner)))
}
