package linear

import (
	"cmp"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
)

// MaxBeam is the widest beam that a model may be trained for.
const MaxBeam = 256

// A TransitionSpec is all but the weights of the transition-based parser.
type TransitionSpec struct {
	Shared        Shared              `msgpack:"shared"`
	Transitions   parsing.Transitions `msgpack:"transitions"`
	MoveTemplates string              `msgpack:"move_templates"`
	// Beam is the width that the parser learns with, and parses with by default. Up to 1, it is greedy.
	Beam int `msgpack:"beam"`
}

// Extend adds the sentences' tags and labels, sizes the table, and returns notes for the user.
func (s *TransitionSpec) Extend(sentences []*conllu.Sentence) (notes []string, err error) {
	s.MoveTemplates, notes = cmp.Or(s.MoveTemplates, oneLine(moveTemplates)), s.Shared.extend(sentences)
	more, err := s.Transitions.Extend(sentences, s.Shared.Tagger != nil)
	return append(notes, more...), err
}

// Describe tells users what the parser is.
func (s *TransitionSpec) Describe() parsing.Description {
	return s.Shared.describe(&s.Transitions.Labels, s.MoveTemplates)
}

type transitionModel struct {
	base
	spec          *TransitionSpec
	system        transition.System
	moveTemplates templates
}

// Build returns the parser that the spec describes.
func (s *TransitionSpec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	p.Require(s.Beam >= 0 && s.Beam <= MaxBeam, "beam")
	return &transitionModel{s.Shared.build(p, pretrained), s, s.Transitions.Build(p), compile(p, s.MoveTemplates, movePositions)}
}

// NewAnnotator returns a parser for one goroutine.
func (m *transitionModel) NewAnnotator(mode nn.Mode) parsing.Annotator {
	return &moveAnnotator{m.readerToParse(mode), m.newScorer(tableOf(m.weights)), m.spec.Transitions.NewDecoder(m.system), m.spec.Beam}
}

type moveAnnotator struct {
	reader  *reader
	scorer  *moveScorer
	decoder *parsing.MoveDecoder
	beam    int
}

func (a *moveAnnotator) Annotate(sentences []*conllu.Sentence, options parsing.Options) error {
	a.scorer.batch, options.Beam = a.reader.read(sentences, options.KeepTags), cmp.Or(options.Beam, a.beam)
	a.decoder.Decode(sentences, a.scorer, options)
	return nil
}
