package stemma

import (
	"fmt"
	"slices"

	"github.com/stemma/stemma/biaffine"
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/chenmanning"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/linear"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tokenizer"
	"github.com/stemma/stemma/nn"
)

// A spec is the part of a model file that lies between its header and its tensors.
type spec struct {
	Vectors *embed.VectorSpec `msgpack:"vectors,omitempty"`
	// Without a Tokenizer, text is split at Unicode's boundaries.
	Tokenizer *tokenizer.Spec `msgpack:"tokenizer,omitempty"`

	// The header's parser kind says which one of these is set.
	Biaffine         *biaffine.Spec         `msgpack:"biaffine,omitempty"`
	ChenManning      *chenmanning.Spec      `msgpack:"chenmanning,omitempty"`
	LSTMTransition   *chenmanning.LSTMSpec  `msgpack:"lstm_transition,omitempty"`
	LinearTransition *linear.TransitionSpec `msgpack:"linear_transition,omitempty"`
	LinearGraph      *linear.GraphSpec      `msgpack:"linear_graph,omitempty"`

	// Run is set in a training checkpoint.
	Run *savedRun `msgpack:"run,omitempty"`
}

type modelFile = checkpoints.File[spec]

// A model is a file's pipeline: a tokenizer, and a parser that also tags.
type model struct {
	file        *modelFile
	kind        *kind
	description parsing.Description
	tokenizer   *tokenizer.Model
	parser      parsing.Model
}

func loadModel(file *modelFile) (*model, error) {
	if err := kernel.Err(); err != nil {
		return nil, err
	}
	m, err := buildModel(file, nn.LoadParams(file.Tensors))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", checkpoints.ErrCorrupt, err)
	}
	return m, nil
}

func buildModel(file *modelFile, p *nn.Params) (*model, error) {
	m := &model{file: file, kind: findKind(file.Header.Parser)}
	if m.kind == nil || m.kind.spec(&file.Spec) == nil {
		return nil, fmt.Errorf("it holds no parser of the kind %q", file.Header.Parser)
	}
	parserSpec := m.kind.spec(&file.Spec)
	pretrained := embed.NewPretrained(p, file.Spec.Vectors)
	m.tokenizer = tokenizer.New(p.Scope("tokenizer"), file.Spec.Tokenizer, pretrained)
	m.parser = parserSpec.Build(p.Scope("parser"), pretrained)
	if p.Err() != nil {
		return nil, p.Err()
	}
	m.description = parserSpec.Describe()
	return m, nil
}

// describe fills in the parts of the header that follow from the model itself.
func (m *model) describe(parameters int) {
	h, s := &m.file.Header, &m.file.Spec
	h.Format, h.GoldTags, h.Labels = checkpoints.Version, m.description.GoldTags, m.description.Labels
	h.Predicts = slices.Concat(m.description.Tags, []string{"HEAD", "DEPREL"})
	if s.Tokenizer != nil {
		h.Predicts = slices.Insert(h.Predicts, 0, "tokens")
	}
	h.Sizes = append([]checkpoints.Size{{Name: "parameters", Value: parameters}}, m.description.Sizes...)
	if s.Vectors != nil {
		h.Sizes = append(h.Sizes, checkpoints.Size{Name: "pretrained vectors", Value: s.Vectors.Words.Len()})
	}
}
