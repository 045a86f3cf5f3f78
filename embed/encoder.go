package embed

import (
	"math/rand/v2"
	"strconv"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/nn"
)

// An Encoder holds the weights that turn sentences into BiLSTM states. Any number of goroutines may share it.
type Encoder struct {
	lexical  lexical
	features *nn.Param
	layers   []nn.BiLSTM
}

// NewEncoder returns the encoder that the spec describes. pretrained may be nil.
func NewEncoder(p *nn.Params, spec *Spec, pretrained *Pretrained) *Encoder {
	d := spec.Dimensions
	if !p.Require(d.valid(), "dimensions") {
		return &Encoder{lexical: lexical{spec: &Spec{}}}
	}
	e := &Encoder{lexical: newLexical(p, spec, pretrained)}
	if d.Features > 0 {
		e.features = p.Table("features", max(1, spec.Features.Len()), d.Features, 0.3)
	}
	width := d.Word + d.Spelling + d.Features
	for i := range d.Layers {
		e.layers = append(e.layers, nn.NewBiLSTM(p.Scope("layer"+strconv.Itoa(i+1)), width, d.Hidden))
		width = e.Width()
	}
	return e
}

// Width returns the width of a word's state.
func (e *Encoder) Width() int { return 2 * e.lexical.spec.Dimensions.Hidden }

// An Encoding is an encoder within one graph, together with the batch that it reads.
// Its values have a row for each sentence's root, followed by one for each of its words.
type Encoding struct {
	// Starts[s] is the row of sentence s's root. A last entry holds the number of rows.
	Starts []int32
	// Sentences gives each row's sentence, to share dropout masks by.
	Sentences []int32

	top      *nn.Value
	graph    *nn.Graph
	veil     veil
	words    *wordVectors
	features nn.Bags
	tags     *TagReader
	layout   nn.Sequences
	// byTime lists the rows of the words' vectors in the layout that the BiLSTM reads.
	byTime selection
}

// Encode adds the encoder to a graph. The noise matters only in training.
func (e *Encoder) Encode(g *nn.Graph, noise Noise) *Encoding {
	d := e.lexical.spec.Dimensions
	c := &Encoding{graph: g, veil: veil{spelling: noise.Spelling}, words: newWordVectors(g, &e.lexical)}
	x := g.Gather(g.Gather(c.words.all, &c.byTime.distinct), &c.byTime.places) // rows × (word + spelling)
	// Each half is dropped whole now and then, so that either can stand in for the other.
	x = g.DropHalves(x, 0.15, d.Word)
	if e.features != nil {
		x = g.Concat(x, g.Gather(g.Lookup(e.features, &c.features), &c.layout.ByTime))
		c.tags = NewTagReader(&e.lexical.spec.Features)
	}
	dropped := g.Dropout(x, noise.Dropout, &c.layout.Ranks)
	for i, layer := range e.layers {
		states := g.BiLSTM(layer, dropped, &c.layout) // rows × 2·hidden
		if i > 0 {
			states = g.Add(states, x)
		}
		x, dropped = states, g.Dropout(states, noise.Dropout, &c.layout.Ranks)
	}
	c.top = g.Gather(dropped, &c.layout.InOrder)
	return c
}

// Top returns the states of the last layer, after dropout.
func (c *Encoding) Top() *nn.Value { return c.top }

// Load makes the sentences the graph's batch. An encoder with features reads the words' tags as those.
// random, which is nil outside training, decides what of the words to hide.
func (c *Encoding) Load(sentences []*conllu.Sentence, random *rand.Rand) {
	c.Begin(random)
	for _, sentence := range sentences {
		c.AddSentence()
		for i := range sentence.Words {
			if word := &sentence.Words[i]; c.tags != nil {
				c.AddWord(word.Form, c.tags.Features(word)...)
			} else {
				c.AddWord(word.Form)
			}
		}
	}
	c.Finish()
}

// Begin starts a batch that AddSentence and AddWord fill, and Finish ends.
func (c *Encoding) Begin(random *rand.Rand) {
	c.graph.Reset()
	c.words.reset()
	c.features.Reset()
	c.veil.random, c.Starts, c.Sentences = random, c.Starts[:0], c.Sentences[:0]
}

// AddSentence starts a sentence by adding its root.
func (c *Encoding) AddSentence() {
	c.Starts = append(c.Starts, int32(len(c.Sentences)))
	c.AddWord("")
}

// AddWord adds a word, with the numbers of its features in the spec's Features.
func (c *Encoding) AddWord(form string, features ...int32) {
	c.Sentences = append(c.Sentences, int32(len(c.Starts)-1))
	c.words.add(form, c.veil)
	c.features.Close(features...)
}

// Finish ends the batch.
func (c *Encoding) Finish() {
	c.Starts = append(c.Starts, int32(len(c.Sentences)))
	c.layout.Arrange(c.Starts)
	c.words.finish()
	c.byTime.set(c.words.rows, c.layout.ByTime)
}
