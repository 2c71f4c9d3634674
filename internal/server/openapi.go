package server

import (
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

type object = map[string]any

// openAPI describes the operations from their Go types, so that the two cannot drift apart.
func (s *Server) openAPI(*http.Request) (reply, error) {
	paths, schemas := object{}, schemaSet{}
	for _, op := range s.operations() {
		paths[op.path] = object{strings.ToLower(op.method): schemas.operation(op)}
	}
	return jsonReply(object{
		"openapi": "3.1.0",
		"info":    object{"title": "assay", "version": s.options.Version, "license": object{"name": "Apache-2.0", "identifier": "Apache-2.0"}},
		"paths":   paths,
		"components": object{
			"schemas":         schemas,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer", "description": "Needed if the server was given a token."}},
		},
	})
}

// schemaSet holds the schemas of structs by name.
type schemaSet object

func (set schemaSet) operation(op operation) object {
	text := object{"schema": object{"type": "string"}}
	jsonOf := func(value any) object { return object{jsonType: object{"schema": set.of(reflect.TypeOf(value))}} }
	refused := func(why string) object { return object{"description": why, "content": jsonOf(refusal{})} }
	content := object{"text/plain": text}
	if op.response != nil {
		content = jsonOf(op.response)
	}
	responses := object{"200": object{"description": "Done.", "content": content}, "default": refused("Refused, for the reason given.")}
	described := object{"operationId": path.Base(op.path), "summary": op.summary, "responses": responses}
	if !op.public {
		described["security"] = []object{{"token": []string{}}, {}}
		responses["401"] = refused("The token is missing or wrong.")
	}
	if op.request != nil {
		body := jsonOf(op.request)
		body["text/plain"] = text
		described["requestBody"] = object{"required": true, "content": body, "description": "A body that is not application/json is the source or the text itself."}
		responses["400"] = refused("The request is faulty.")
		responses["413"] = refused("The body is too large, or its work takes too long.")
		responses["429"] = refused("The server is busy; see Retry-After.")
	}
	if op.path == "/v1/embed" || op.path == "/v1/tokenize" {
		responses["501"] = refused("The server was started with no model.")
	}
	if _, isScan := op.request.(scanRequest); isScan {
		described["parameters"] = []object{{"name": "format", "in": "query", "schema": object{"type": "string", "enum": report.Formats(), "default": "json"}}}
		for _, contentType := range contentTypes {
			if media, _, _ := strings.Cut(contentType, ";"); media != jsonType {
				content[media] = object{}
			}
		}
	}
	return described
}

func (set schemaSet) of(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[assay.Level]():
		return object{"type": "string", "enum": []assay.Level{assay.High, assay.Medium, assay.Low, assay.Info}}
	case reflect.TypeFor[assay.Status]():
		return object{"type": "string", "enum": []assay.Status{assay.OK, assay.Partial, assay.Failed}}
	case reflect.TypeFor[assay.Source]():
		return object{"type": "string", "enum": []assay.Source{assay.FromRule, assay.FromModel}}
	case reflect.TypeFor[assay.Kind]():
		return object{"type": "string", "enum": []assay.Kind{assay.Vulnerability, assay.Intent}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return set.of(t.Elem())
	case reflect.Slice:
		return object{"type": "array", "items": set.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": set.of(t.Elem())}
	case reflect.Struct:
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		if set[name] == nil {
			set[name] = set.ofStruct(t)
		}
		return object{"$ref": "#/components/schemas/" + name}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	default:
		return object{"type": "integer"}
	}
}

func (set schemaSet) ofStruct(t reflect.Type) object {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, optional, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		schema := set.of(field.Type)
		if doc := field.Tag.Get("doc"); doc != "" {
			schema["description"] = doc
		}
		if properties[name] = schema; optional == "" {
			required = append(required, name)
		}
	}
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}
