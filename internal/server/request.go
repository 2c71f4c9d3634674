package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/solidity/project"
)

type codeRequest struct {
	Source string            `json:"source,omitempty" doc:"Solidity, bytecode in hexadecimal, solc's standard JSON input, or an explorer's saved reply."`
	Name   string            `json:"name,omitempty" doc:"What to call the source. It is never opened."`
	Files  map[string]string `json:"files,omitempty" doc:"Texts by path. The .sol files can import each other and nothing else, and give one result."`
}

type scanRequest struct {
	codeRequest
	Address      string   `json:"address,omitempty" doc:"0x…, chain:0x…, or a link to an explorer's page, which is never opened."`
	Chain        string   `json:"chain,omitempty" doc:"The name or ID of the chain, for an address that names none."`
	Rules        []string `json:"rules,omitempty" doc:"Run only these rules, categories or kinds."`
	ExcludeRules []string `json:"exclude_rules,omitempty" doc:"Do not run these."`
}

type tokenizeRequest struct {
	Text string `json:"text"`
}

// decode reads a JSON body into request. A body of any other type is the text itself, and goes to bare.
func (s *Server) decode(r *http.Request, request any, bare *string) error {
	body, err := s.readBody(r)
	if err != nil {
		return err
	}
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != jsonType {
		*bare = string(body)
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return fmt.Errorf("the body is not a valid request: %w", err)
	}
	if decoder.More() {
		return errors.New("the body holds more than one JSON value")
	}
	return nil
}

// inputs are all sealed: nothing in them can reach the disk or a chain.
func (c codeRequest) inputs() (inputs []assay.Input, err error) {
	if (c.Source == "") == (len(c.Files) == 0) {
		return nil, errors.New("give either source or files")
	}
	if c.Source != "" {
		return []assay.Input{assay.Content(cmp.Or(c.Name, "Contract.sol"), []byte(c.Source))}, nil
	}
	solidity := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		// Explorers' JSON is often saved as .sol.
		if text := c.Files[path]; len(c.Files) > 1 && project.IsSource(path) && !strings.HasPrefix(strings.TrimSpace(text), "{") {
			solidity[path] = text
		} else {
			inputs = append(inputs, assay.Content(path, []byte(text)))
		}
	}
	if len(solidity) > 0 {
		inputs = slices.Insert(inputs, 0, assay.Sources(cmp.Or(c.Name, "Solidity files"), solidity))
	}
	return inputs, nil
}

func (r scanRequest) inputs() ([]assay.Input, error) {
	given := 0
	for _, present := range []bool{r.Source != "", len(r.Files) > 0, r.Address != ""} {
		if present {
			given++
		}
	}
	switch address := strings.TrimSpace(r.Address); {
	case given != 1:
		return nil, errors.New("give one of source, files and address")
	case r.Address == "":
		return r.codeRequest.inputs()
	case r.Chain != "" && !strings.ContainsAny(address, ":/"):
		return []assay.Input{assay.Address(r.Chain + ":" + address)}, nil
	default:
		return []assay.Input{assay.Address(address)}, nil
	}
}
