package server

import (
	"context"
	"fmt"
	"slices"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/textio"
)

// A Model is a parser with the name under which it is listed, and others that it answers to.
// The parser has the default options, so that all requests share its pool of workers.
type Model struct {
	Name    string
	Aliases []string
	Parser  *stemma.Parser
}

// indexModels finds models by name. The empty name is the default's, and an alias yields to a name.
func indexModels(models []Model) (map[string]*Model, error) {
	index := map[string]*Model{"": &models[0]}
	for i := range models {
		if index[models[i].Name] != nil {
			return nil, &stemma.UsageError{Setting: "model", Problem: fmt.Sprintf("needs a different name for each model, and %q is taken", models[i].Name)}
		}
		index[models[i].Name] = &models[i]
	}
	for i := range models {
		for _, alias := range models[i].Aliases {
			if index[alias] == nil {
				index[alias] = &models[i]
			}
		}
	}
	return index, nil
}

func (s *Server) model(name string) (*Model, error) {
	if model := s.models[name]; model != nil {
		return model, nil
	}
	return nil, badRequest("the model %s is not loaded; /models lists those that are", textio.Quote(name))
}

// The steps of UDPipe's pipeline.
const (
	tokenizerStep = "tokenizer"
	taggerStep    = "tagger"
	parserStep    = "parser"
)

func (m *Model) abilities() []string {
	isTag := func(column string) bool { return slices.Contains([]string{"LEMMA", "UPOS", "XPOS", "FEATS"}, column) }
	switch info := m.Parser.Info(); {
	case info.GoldTags:
		return []string{parserStep}
	case !slices.ContainsFunc(info.Predicts, isTag):
		return []string{tokenizerStep, parserStep}
	}
	return []string{tokenizerStep, taggerStep, parserStep}
}

// allows reports whether the options apply to this kind of parser.
func (m *Model) allows(options stemma.Options) bool {
	_, err := m.Parser.With(options)
	return err == nil
}

func (m *Model) hasConfidence() bool { return m.allows(stemma.Options{Confidence: true}) }
func (m *Model) hasMoves() bool      { return m.allows(stemma.Options{Trace: true}) }

func (m *Model) annotate(ctx context.Context, sentences []*stemma.Sentence, options stemma.Options) error {
	parser, err := m.Parser.With(options)
	if err != nil {
		return err
	}
	return parser.Annotate(ctx, sentences)
}

// accepts refuses a format that lacks what the model reads.
func (m *Model) accepts(format string) error {
	if m.Parser.Info().GoldTags && format != stemma.CoNLLU {
		return badRequest("the model %q reads tags, so it needs tagged CoNLL-U", m.Name)
	}
	return nil
}
