package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/textio"
)

// The tokenizer's options.
const (
	presegmented     = "presegmented"
	ranges           = "ranges"
	normalizedSpaces = "normalized_spaces"
)

const acknowledgement = "https://github.com/stemma/stemma"

// listModels is UDPipe's /models.
func (s *Server) listModels(x *exchange) error {
	abilities := map[string][]string{}
	for _, model := range s.config.Models {
		abilities[model.Name] = model.abilities()
	}
	return sendJSON(x, struct {
		Models  map[string][]string `json:"models"`
		Default string              `json:"default_model"`
	}{abilities, s.config.Models[0].Name})
}

// process is UDPipe's /process.
func (s *Server) process(ctx context.Context, x *exchange, body []byte) error {
	f, err := readForm(x.request, body)
	if err != nil {
		return err
	}
	model, err := s.model(f["model"])
	if err != nil {
		return err
	}
	x.model = model.Name
	p, err := newPlan(f, model)
	if err != nil {
		return err
	}
	parser, err := model.Parser.With(p.options)
	if err != nil {
		return err
	}
	var written []byte
	return x.stream(ctx, parser, p.input, layout{
		start: `{"model":"` + string(escape(model.Name)) + `","acknowledgements":["` + acknowledgement + `"],"result":"`,
		end:   "\"}\n",
		append: func(dst []byte, sentence *stemma.Sentence) []byte {
			if p.spaces != nil {
				p.spaces.record(sentence)
			}
			written = p.write(sentence, written[:0])
			return append(dst, escape(string(written))...)
		},
	})
}

// A plan is what the parameters of /process ask for.
type plan struct {
	input   input
	options stemma.Options
	// spaces is set if the text's own spacing is to be recorded.
	spaces *spaces
	write  func(sentence *stemma.Sentence, dst []byte) []byte
}

func newPlan(f form, model *Model) (*plan, error) {
	text, given := f["data"]
	if !given {
		return nil, badRequest("the parameter data is missing")
	}
	tokenizing, tokenizerErr := f.step(model, tokenizerStep, presegmented, ranges, normalizedSpaces)
	tagging, taggerErr := f.step(model, taggerStep)
	parsing, parserErr := f.step(model, parserStep)
	output, outputErr := f.format("output")
	if err := cmp.Or(tokenizerErr, taggerErr, parserErr, outputErr); err != nil {
		return nil, err
	}
	p := &plan{
		input:   input{name: "data", text: text, format: stemma.CoNLLU},
		options: stemma.Options{SkipTags: tagging == nil, SkipArcs: parsing == nil, Offsets: tokenizing[ranges]},
		write:   writers[output],
	}
	if tokenizing != nil {
		// The parameter input is then ignored: UDPipe's own client always sends it.
		if p.input.format = stemma.Text; tokenizing[presegmented] {
			p.input.format = stemma.Lines
		}
		if !tokenizing[normalizedSpaces] {
			p.spaces = &spaces{rest: text}
		}
		return p, nil
	}
	format, err := f.format("input")
	if err != nil || format == stemma.CoNLLU {
		return p, err
	}
	if err := model.accepts(format); err != nil {
		return nil, err
	}
	p.input.convert, err = newWordsReader(p.input, format == vertical)
	return p, err
}

// step returns the options of a step, or nil if it is not to run.
func (f form) step(model *Model, name string, allowed ...string) (map[string]bool, error) {
	list, given := f[name]
	if !given || list == "none" && name != tokenizerStep {
		return nil, nil
	}
	if !slices.Contains(model.abilities(), name) {
		return nil, badRequest("the model %q has no %s", model.Name, name)
	}
	return parseOptions(name, list, allowed...)
}

// format returns the format that the parameter input or output names.
func (f form) format(parameter string) (string, error) {
	format, options, _ := strings.Cut(cmp.Or(f[parameter], stemma.CoNLLU), "=")
	if writers[format] == nil {
		return "", badRequest("the %s format %s is not supported; use conllu, horizontal or vertical", parameter, textio.Quote(format))
	}
	_, err := parseOptions(parameter, options)
	return format, err
}

// parseOptions reads a list like "a;b=1". Only an option's presence counts.
func parseOptions(parameter, list string, allowed ...string) (map[string]bool, error) {
	options := map[string]bool{}
	for option := range strings.SplitSeq(list, ";") {
		name, _, _ := strings.Cut(option, "=")
		if option != "" && !slices.Contains(allowed, name) {
			return nil, badRequest("the %s option %s is not supported; it takes %s", parameter, textio.Quote(name), cmp.Or(strings.Join(allowed, ", "), "none"))
		}
		options[name] = true
	}
	return options, nil
}
