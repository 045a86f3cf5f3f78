package chenmanning

import (
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// Dimensions are the widths of the three kinds of embedding, and of the hidden layer.
type Dimensions struct {
	Word   int `msgpack:"word"`
	Tag    int `msgpack:"tag"`
	Label  int `msgpack:"label"`
	Hidden int `msgpack:"hidden"`
}

// A Spec is all but the weights of a parser that reads the words, tags and labels at 48 positions.
type Spec struct {
	Transitions parsing.Transitions `msgpack:"transitions"`
	Dimensions  Dimensions          `msgpack:"dimensions"`
	Words       data.Vocabulary     `msgpack:"words"`
	Tags        data.Vocabulary     `msgpack:"tags"`
	// Without a Tagger, the parser reads the tags of its input.
	Tagger *tagger.StandaloneSpec `msgpack:"tagger,omitempty"`

	// counts says how often training sees each of the Words.
	counts []int
}

const (
	// minCount is how often a word must be seen to get an embedding.
	minCount = 2
	maxWords = 100_000
)

// Extend adds the sentences' words, tags and labels, and returns notes for the user.
func (s *Spec) Extend(sentences []*conllu.Sentence) (notes []string, err error) {
	counts := data.Counts{}
	for _, word := range s.Words.Items() {
		counts[word] = minCount
	}
	for form, count := range embed.CountForms(sentences) {
		counts[embed.Key(form)] += count
	}
	s.Words.Extend(counts, minCount, maxWords)
	s.counts = make([]int, s.Words.Len())
	for id, word := range s.Words.Items() {
		s.counts[id] = counts[word]
	}
	embed.ExtendTags(&s.Tags, sentences)
	if s.Tagger != nil {
		notes = s.Tagger.Extend(sentences)
	}
	more, err := s.Transitions.Extend(sentences, s.Tagger != nil)
	return append(notes, more...), err
}

// Describe tells users what the parser is.
func (s *Spec) Describe() parsing.Description {
	d := parsing.Description{GoldTags: s.Tagger == nil, Labels: s.Transitions.Labels.All(), Sizes: []checkpoints.Size{
		{Name: "words", Value: s.Words.Len()},
		{Name: "word width", Value: s.Dimensions.Word},
		{Name: "hidden units", Value: s.Dimensions.Hidden},
	}}
	if s.Tagger != nil {
		d.Tags = s.Tagger.Tags.Columns()
	}
	return d
}

// The first rows of the word and tag tables stand for no item of their vocabularies.
const (
	rootRow = iota
	unknownRow
	reservedRows
)

type model struct {
	classifier
	spec                *Spec
	layout              layout
	tagger              *tagger.Standalone // nil if no tags are predicted
	words, tags, labels embedding
	vectors             *embed.Projection // nil without pretrained vectors
}

// An embedding is a table of vectors, and the hidden layer's weights for each slot that can hold one.
type embedding struct {
	table *nn.Param
	slots nn.Linear
}

// Build returns the parser that the spec describes.
func (s *Spec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	d := s.Dimensions
	m := &model{classifier: newClassifier(p, &s.Transitions, d.Hidden), spec: s, tagger: s.Tagger.Build(p.Scope("tagger"), pretrained)}
	m.cube, m.newFeed, m.layout = true, m.newPositions, layouts[s.Transitions.System]
	m.output = nn.NewZeroLinear(p.Scope("moves"), d.Hidden, m.system.Moves())
	newEmbedding := func(name string, rows, width, slots int) embedding {
		p.Require(width > 0 && width <= embed.MaxWidth, name)
		return embedding{p.Table(name, rows, width, 0.1), nn.NewLinear(p.Scope(name), width, slots*d.Hidden)}
	}
	m.words = newEmbedding("words", reservedRows+s.Words.Len(), d.Word, wordSlots)
	m.tags = newEmbedding("tags", reservedRows+s.Tags.Len(), d.Tag, wordSlots)
	m.labels = newEmbedding("labels", len(s.Transitions.Classes), d.Label, labelSlots)
	m.vectors = pretrained.Project(p, d.Word)
	return m
}

// Tasks returns the tagger's task, if there is a tagger, and then the parser's.
func (m *model) Tasks(lesson parsing.Lesson) (tasks []trainer.Task) {
	if m.tagger != nil {
		tasks = append(tasks, m.tagger.Task(lesson.Train, lesson.Dev, lesson.Plan))
	}
	return append(tasks, m.task(lesson, m.spec, m))
}
