// Package linear holds the two feature-based parsers: a transition-based one after Zhang and Nivre (2011), and a
// graph-based one after McDonald, Crammer and Pereira (2005). Both fill in templates, hash the features into one
// table of weights, and learn it with the averaged perceptron.
package linear

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
)

// Shared is the part of a spec that both parsers have.
type Shared struct {
	// Weights is the size of the table, a power of two. Extend grows it with the treebank, up to Limit if that is set.
	Weights int `msgpack:"weights"`
	Limit   int `msgpack:"limit,omitempty"`
	// Without a Tagger, the parser reads those columns of its input that are named in Reads.
	Tagger         *tagger.StandaloneSpec `msgpack:"tagger,omitempty"`
	Reads          []string               `msgpack:"reads,omitempty"`
	LabelTemplates string                 `msgpack:"label_templates"`

	// inherited is the size of the table that fine-tuning starts from.
	inherited int
}

// The table has at least weightsPerWord for each training word, between these bounds.
const (
	weightsPerWord = 128
	minWeights     = 1 << 16
	maxWeights     = 1 << 23
)

// oneLine returns a table of templates as a model file holds it.
func oneLine(table string) string { return strings.Join(strings.Fields(table), " ") }

func (s *Shared) extend(sentences []*conllu.Sentence) (notes []string) {
	if s.inherited = s.Weights; s.inherited == 0 {
		s.LabelTemplates = oneLine(labelTemplates)
	}
	wanted := min(max(weightsPerWord*data.CountWords(sentences), minWeights), maxWeights)
	if s.Limit > 0 {
		wanted = min(wanted, s.Limit)
	}
	s.Weights = max(s.Weights, 1<<bits.Len(uint(wanted-1)))
	if s.Tagger != nil {
		return s.Tagger.Extend(sentences)
	}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			word := &sentence.Words[i]
			s.noteColumn("LEMMA", word.Lemma)
			s.noteColumn("UPOS", word.UPOS)
			s.noteColumn("XPOS", word.XPOS)
			s.noteColumn("FEATS", word.Feats)
		}
	}
	return nil
}

func (s *Shared) noteColumn(name, value string) {
	if value != conllu.Gap && !slices.Contains(s.Reads, name) {
		s.Reads = append(s.Reads, name)
	}
}

// columns names the tags that features are made of.
func (s *Shared) columns() []string {
	if s.Tagger != nil {
		return s.Tagger.Tags.Columns()
	}
	return s.Reads
}

func (s *Shared) describe(labels *data.Labels, tables ...string) parsing.Description {
	d := parsing.Description{GoldTags: s.Tagger == nil, Labels: labels.All(), Sizes: []checkpoints.Size{
		{Name: "hashed weights", Value: s.Weights},
		{Name: "templates", Value: len(strings.Fields(strings.Join(append(tables, s.LabelTemplates), " ")))},
	}}
	if s.Tagger != nil {
		d.Tags = s.columns()
	}
	return d
}

// A base is what the two models share, with its weights.
type base struct {
	shared         *Shared
	weights        *nn.Param
	tagger         *tagger.Standalone // nil if no tags are predicted
	labelTemplates templates
}

func (s *Shared) build(p *nn.Params, pretrained *embed.Pretrained) base {
	p.Require(s.Weights >= rowWidth && s.Weights <= maxWeights && s.Weights&(s.Weights-1) == 0, "weights")
	return base{
		shared: s, weights: p.Table("weights", s.Weights/rowWidth, rowWidth, 0),
		tagger: s.Tagger.Build(p.Scope("tagger"), pretrained), labelTemplates: compile(p, s.LabelTemplates, labelPositions),
	}
}
