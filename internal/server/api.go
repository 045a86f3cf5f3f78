package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/textio"
)

var inputFormats = []string{stemma.Text, stemma.Lines, stemma.Tokens, stemma.CoNLLU}

type parseRequest struct {
	Text  *string `json:"text"`
	Model string  `json:"model"`
	Input string  `json:"input"`
}

// parse is /v1/parse.
func (s *Server) parse(ctx context.Context, x *exchange, body []byte) error {
	request, err := decodeJSON[parseRequest](body)
	if err != nil {
		return err
	}
	if request.Text == nil {
		return badRequest(`the field "text" is missing`)
	}
	format := cmp.Or(request.Input, stemma.Text)
	if !slices.Contains(inputFormats, format) {
		return badRequest(`"input" is %s, but must be one of %s`, textio.Quote(format), strings.Join(inputFormats, ", "))
	}
	model, err := s.model(request.Model)
	if err != nil {
		return err
	}
	x.model = model.Name
	if err := model.accepts(format); err != nil {
		return err
	}
	parser, err := model.Parser.With(stemma.Options{Offsets: format != stemma.CoNLLU, Confidence: model.hasConfidence()})
	if err != nil {
		return err
	}
	separator := ""
	return x.stream(ctx, parser, input{name: "text", text: *request.Text, format: format}, layout{
		start: `{"model":"` + string(escape(model.Name)) + `","sentences":[`,
		end:   "]}\n",
		append: func(dst []byte, sentence *stemma.Sentence) []byte {
			dst, separator = append(dst, separator...), ","
			return sentence.AppendJSON(dst)
		},
	})
}

// decodeJSON reads a body that is one object, with no other fields than the request's.
func decodeJSON[Request any](body []byte) (request Request, err error) {
	if !utf8.Valid(body) {
		return request, badRequest("the body is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	var mismatch *json.UnmarshalTypeError
	switch err := decoder.Decode(&request); {
	case errors.As(err, &mismatch):
		return request, badRequest("the body must be a JSON object whose values are strings")
	case err != nil:
		return request, badRequest("the body is not the expected JSON: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		return request, badRequest("the body goes on after its JSON object")
	}
	return request, nil
}
