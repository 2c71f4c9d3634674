package server

import (
	"context"
	"net/http"

	"github.com/assay-scan/assay"
)

type treeList struct {
	Results []tree `json:"results"`
}

type tree struct {
	File        string             `json:"file"`
	Status      assay.Status       `json:"status"`
	Contracts   []contract         `json:"contracts" doc:"Those that declare any function."`
	Diagnostics []assay.Diagnostic `json:"diagnostics"`
}

type contract struct {
	Name      string     `json:"name" doc:"Empty for a file's free functions."`
	File      string     `json:"file"`
	Functions []function `json:"functions"`
}

type function struct {
	Name    string    `json:"name"`
	Kind    string    `json:"kind" doc:"function, constructor, fallback, receive, modifier or event."`
	Line    int       `json:"line"`
	EndLine int       `json:"end_line"`
	Text    string    `json:"text" doc:"Its source without comments, as the model reads it."`
	Vector  []float32 `json:"vector,omitempty"`
}

type tokenList struct {
	IDs    []int32  `json:"ids"`
	Tokens []string `json:"tokens"`
}

var errNoModel = refusal{http.StatusNotImplemented, "this server has no model: start it without --no-model, or with --encoder"}

func (s *Server) tree(r *http.Request) (reply, error) {
	return s.listFunctions(r, (*assay.Plan).Functions)
}

func (s *Server) embed(r *http.Request) (reply, error) {
	if s.options.Embedder == nil {
		return reply{}, errNoModel
	}
	return s.listFunctions(r, func(plan *assay.Plan, ctx context.Context) (files []assay.Embedded, err error) {
		err = plan.Embed(ctx, s.options.Embedder, func(file assay.Embedded) error {
			files = append(files, file)
			return nil
		})
		return files, err
	})
}

func (s *Server) listFunctions(r *http.Request, list func(*assay.Plan, context.Context) ([]assay.Embedded, error)) (reply, error) {
	var request codeRequest
	if err := s.decode(r, &request, &request.Source); err != nil {
		return reply{}, err
	}
	inputs, err := request.inputs()
	if err != nil {
		return reply{}, err
	}
	return s.work(r.Context(), s.working, func(ctx context.Context) (reply, error) {
		plan, err := s.options.Scanner.Plan(ctx, inputs...)
		if err != nil {
			return reply{}, err
		}
		files, err := list(plan, ctx)
		if err != nil {
			return reply{}, err
		}
		trees := make([]tree, len(files))
		for index, file := range files {
			trees[index] = treeOf(file)
		}
		return jsonReply(treeList{trees})
	})
}

func treeOf(file assay.Embedded) tree {
	t := tree{file.File, file.Status, []contract{}, append([]assay.Diagnostic{}, file.Diagnostics...)}
	places := map[[2]string]int{}
	for _, f := range file.Functions {
		key := [2]string{f.File, f.Contract}
		if _, seen := places[key]; !seen {
			places[key], t.Contracts = len(t.Contracts), append(t.Contracts, contract{Name: f.Contract, File: f.File})
		}
		owner := &t.Contracts[places[key]]
		owner.Functions = append(owner.Functions, function{f.Function, f.Kind, f.Line, f.EndLine, f.Text, f.Vector})
	}
	return t
}

func (s *Server) tokenize(r *http.Request) (reply, error) {
	if s.options.Tokenizer == nil {
		return reply{}, errNoModel
	}
	var request tokenizeRequest
	if err := s.decode(r, &request, &request.Text); err != nil {
		return reply{}, err
	}
	return s.work(r.Context(), s.working, func(context.Context) (reply, error) {
		ids, tokens := s.options.Tokenizer.Tokenize(request.Text)
		return jsonReply(tokenList{ids, tokens})
	})
}
