package chenmanning

import (
	"math/rand/v2"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
	"github.com/stemma/stemma/transition"
)

// An LSTMSpec is all but the weights of a parser that reads BiLSTM states.
type LSTMSpec struct {
	Transitions parsing.Transitions `msgpack:"transitions"`
	Encoder     embed.Spec          `msgpack:"encoder"`
	Tagger      tagger.Spec         `msgpack:"tagger"`
	// Hidden is the width of the classifier's hidden layer.
	Hidden int `msgpack:"hidden"`
}

func (s *LSTMSpec) readsTags() bool { return s.Encoder.Dimensions.Features > 0 }

// Extend adds the sentences' words, tags and labels, and returns notes for the user.
func (s *LSTMSpec) Extend(sentences []*conllu.Sentence) (notes []string, err error) {
	s.Encoder.Extend(embed.CountForms(sentences))
	if s.readsTags() {
		embed.ExtendTags(&s.Encoder.Features, sentences)
	} else {
		notes = s.Tagger.Extend(sentences)
	}
	more, err := s.Transitions.Extend(sentences, !s.readsTags())
	return append(notes, more...), err
}

// Describe tells users what the parser is.
func (s *LSTMSpec) Describe() parsing.Description {
	sizes := append(s.Encoder.Sizes(), checkpoints.Size{Name: "hidden units", Value: s.Hidden})
	return parsing.Description{GoldTags: s.readsTags(), Tags: s.Tagger.Columns(), Labels: s.Transitions.Labels.All(), Sizes: sizes}
}

// stateSlots are the top three words on the stack and the first in the buffer.
const stateSlots = 4

type lstmModel struct {
	classifier
	spec    *LSTMSpec
	encoder *embed.Encoder
	tags    *tagger.Heads
	slots   nn.Linear
}

// Build returns the parser that the spec describes.
func (s *LSTMSpec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	m := &lstmModel{classifier: newClassifier(p, &s.Transitions, s.Hidden), spec: s}
	m.newFeed = m.newStates
	// Random weights, unlike zeros, pass a gradient to the encoder from the first step.
	m.output = nn.NewLinear(p.Scope("moves"), s.Hidden, m.system.Moves())
	m.encoder = embed.NewEncoder(p.Scope("encoder"), &s.Encoder, pretrained)
	m.tags = tagger.NewHeads(p.Scope("tagger"), &s.Tagger, m.encoder.Width())
	m.slots = nn.NewLinear(p.Scope("slots"), m.encoder.Width(), stateSlots*s.Hidden)
	return m
}

// Tasks returns one task, which trains the parser and its tag heads together.
func (m *lstmModel) Tasks(lesson parsing.Lesson) []trainer.Task {
	return []trainer.Task{m.task(lesson, m.spec, m)}
}

// states is the feed of BiLSTM states. Its one table has the rows of the encoding.
type states struct {
	encoding  *embed.Encoding
	tagging   *tagger.Tagging
	projected []*nn.Value
}

func (m *lstmModel) newStates(g *nn.Graph, noise embed.Noise) feed {
	encoding := m.encoder.Encode(g, noise)
	return &states{encoding, m.tags.Tag(g, encoding.Top()), []*nn.Value{g.Linear(m.slots, encoding.Top())}}
}

func (s *states) tables() []*nn.Value { return s.projected }

func (s *states) pick(c *transition.Config, bags []nn.Bags) {
	root := s.encoding.Starts[c.Sentence]
	for slot, node := range [stateSlots]*transition.Node{c.Stack(0), c.Stack(1), c.Stack(2), c.Buffer(0)} {
		if node.Word != transition.None {
			bags[0].Add((root+node.Word)*stateSlots + int32(slot))
		}
	}
	bags[0].Close()
}

func (s *states) tag(sentences []*conllu.Sentence, keep bool) {
	s.encoding.Load(sentences, nil)
	s.tagging.Write(sentences, keep)
}

func (s *states) study(sentences []*conllu.Sentence, random *rand.Rand) {
	s.encoding.Load(sentences, random)
	s.tagging.LoadGold(sentences)
}

func (s *states) losses() []*nn.Value { return s.tagging.Losses(parsing.TagWeight) }
