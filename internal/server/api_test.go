package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma"
)

const enhanced = "1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\t_\t_\t_\t_\t_\t_\t_\t_\n2\tle\t_\t_\t_\t_\t_\t_\t_\t_\n2.1\tx\t_\t_\t_\t_\t_\t_\t1:dep\t_\n\n"

func TestParseGivesTheSentencesOfInfer(t *testing.T) {
	r := start(t)
	for format, text := range map[string]string{stemma.Text: "We left.\n\n" + markup, stemma.Lines: "a b\nc", stemma.Tokens: "a, b", stemma.CoNLLU: enhanced} {
		got := r.postJSON("/v1/parse", map[string]string{"text": text, "input": format})
		var lines strings.Builder
		for _, sentence := range decode[struct{ Sentences []json.RawMessage }](t, got).Sentences {
			lines.WriteString(string(sentence) + "\n")
		}
		options := stemma.Options{Confidence: true, Offsets: format != stemma.CoNLLU}
		expectEqual(t, lines.String(), infer(t, options, format, text, (*stemma.Sentence).AppendJSON))
	}
	expectEqual(t, r.post("/v1/parse", `{"text":""}`).body, `{"model":"graph","sentences":[]}`+"\n")
	for body, want := range map[string]string{
		`{}`: `"text" is missing`, `{"text":1}`: "values are strings", `{"txt":""}`: `unknown field "txt"`, `text=a`: "not the expected JSON",
		`{"text":""}{}`: "goes on after", "{\"text\":\"\xff\"}": "not UTF-8", `{"text":"","input":"xml"}`: `"input" is "xml"`,
		`{"text":"","model":"x"}`: "not loaded", `{"text":"a","model":"tagged"}`: "needs tagged CoNLL-U",
	} {
		expect(t, r.post("/v1/parse", body), http.StatusBadRequest, want)
	}
}

// A schema is as much of JSON Schema as the OpenAPI file uses.
type schema struct {
	Ref                  string `json:"$ref"`
	Type                 json.RawMessage
	Enum, Required       []string
	Properties           map[string]schema
	AdditionalProperties json.RawMessage
	Items                *schema
}

type content struct {
	Ref     string `json:"$ref"`
	Content map[string]struct {
		Schema  schema
		Example json.RawMessage
	}
}

type openAPI struct {
	Paths map[string]map[string]struct {
		RequestBody content
		Responses   map[string]content
	}
	Components struct {
		Schemas   map[string]schema
		Responses map[string]content
	}
}

func unmarshal[T any](raw []byte) (value T) { return must(value, json.Unmarshal(raw, &value)) }

// validate checks a value, and adds the fields that it meets to seen.
func (api *openAPI) validate(t *testing.T, name string, s schema, value json.RawMessage, seen map[string]bool) {
	if s.Ref != "" {
		name = strings.TrimPrefix(s.Ref, "#/components/schemas/")
		s = api.Components.Schemas[name]
	}
	kind, found := map[byte]string{'{': "object", '[': "array", '"': "string", 'n': "null"}[value[0]]
	if !found {
		if kind = "number"; !strings.ContainsAny(string(value), ".e") && strings.Contains(string(s.Type), "integer") {
			kind = "integer"
		}
	}
	if !strings.Contains(string(s.Type), kind) || s.Enum != nil && !slices.Contains(s.Enum, unmarshal[string](value)) {
		t.Fatalf("%s is %.80s, want %s %v", name, value, s.Type, s.Enum)
	}
	switch kind {
	case "array":
		for _, item := range unmarshal[[]json.RawMessage](value) {
			api.validate(t, name, *s.Items, item, seen)
		}
	case "object":
		fields := unmarshal[map[string]json.RawMessage](value)
		for _, key := range s.Required {
			if fields[key] == nil {
				t.Errorf("%s lacks %s", name, key)
			}
		}
		for key, field := range fields {
			seen[name+"."+key] = true
			if property, listed := s.Properties[key]; listed {
				api.validate(t, name+"."+key, property, field, seen)
			} else if string(s.AdditionalProperties) == "false" {
				t.Errorf("%s.%s is not described", name, key)
			} else if s.AdditionalProperties != nil {
				api.validate(t, name+"."+key, unmarshal[schema](s.AdditionalProperties), field, seen)
			}
		}
	}
}

func TestOpenAPIDescribesTheServer(t *testing.T) {
	r := start(t)
	api := decode[openAPI](t, r.get("/openapi.json"))
	var described, served []string
	for path, operations := range api.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	for path, route := range r.routes {
		for _, method := range route.methods {
			if method != http.MethodHead && path != "/" && !strings.HasPrefix(path, "/page/") {
				served = append(served, method+" "+path)
			}
		}
	}
	sorted := func(names []string) string { return fmt.Sprint(slices.Sorted(slices.Values(names))) }
	expectEqual(t, sorted(described), sorted(served))
	schemas := api.Components.Schemas
	expectEqual(t, sorted(schemas["ParseRequest"].Properties["input"].Enum), sorted(inputFormats))
	expectEqual(t, sorted(schemas["ProcessRequest"].Properties["output"].Enum), sorted(slices.Collect(maps.Keys(writers))))

	seen := map[string]bool{}
	request := api.Paths["/v1/parse"]["post"].RequestBody.Content[jsonType]
	ranged := strings.Replace(enhanced, "_\n", "TokenRange=0:2\n", 1)
	full := must(json.Marshal(map[string]string{"text": ranged, "input": "conllu", "model": "<b>moves"}))
	api.validate(t, "", request.Schema, request.Example, seen)
	api.validate(t, "", request.Schema, full, seen)
	replies := []reply{
		r.post("/v1/parse", string(request.Example)), r.post("/v1/parse", string(full)), r.post("/v1/parse", "{}"),
		r.post("/v1/parse", strings.Repeat(" ", 2<<20)), r.post("/v1/parse", "{}", "Origin", "https://other.test"),
		r.get("/models"), r.post("/models", ""), r.get("/process?data=a&tokenizer"), r.postForm(allSteps, "a"), r.get("/process"),
		r.get("/healthz"), r.get("/metrics"), r.get("/openapi.json"),
	}
	r.admission.requests.used.Add(int64(r.config.MaxRequests))
	for _, got := range append(replies, r.post("/v1/parse", "{}")) {
		response := api.Paths[got.Request.URL.Path][strings.ToLower(got.Request.Method)].Responses[got.Status[:3]]
		if response.Ref != "" {
			response = api.Components.Responses[strings.TrimPrefix(response.Ref, "#/components/responses/")]
		}
		mediaType, _, _ := strings.Cut(got.Header.Get("Content-Type"), ";")
		if media, found := response.Content[mediaType]; !found {
			t.Errorf("%s: %s in %s is not described", got.Request.URL.Path, got.Status, mediaType)
		} else if mediaType == jsonType {
			api.validate(t, "", media.Schema, json.RawMessage(got.body), seen)
		}
	}
	delete(schemas, "ProcessRequest") // a form
	for name, s := range schemas {
		for key := range s.Properties {
			if !seen[name+"."+key] {
				t.Errorf("%s.%s is described, but was never met", name, key)
			}
		}
	}
}
