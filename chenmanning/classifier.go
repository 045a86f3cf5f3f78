// Package chenmanning holds the two neural transition-based parsers. Both choose each move with the feedforward
// classifier of Chen and Manning (2014). A Spec feeds it the words, tags and labels at 48 positions,
// and an LSTMSpec the BiLSTM states of four words (Kiperwasser and Goldberg 2016).
//
// The hidden layer's input is a sum of one product for each slot. Those products are made once for each item
// and kept in tables, so that a move costs only sums, the activation and the output layer.
package chenmanning

import (
	"math/rand/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
)

// A feed is the classifier's input within one graph.
type feed interface {
	// tables returns matrices with a row for each item of the batch, which holds its product with the weights of each slot in turn.
	tables() []*nn.Value
	// pick closes a bag for each table, of the blocks that the configuration's slots hold. An empty slot adds nothing.
	pick(c *transition.Config, bags []nn.Bags)
	// tag makes the sentences the batch to parse, and writes the tags that the model predicts.
	tag(sentences []*conllu.Sentence, keep bool)
	// study makes the sentences the batch to learn from.
	study(sentences []*conllu.Sentence, random *rand.Rand)
	// losses returns those of whatever is learned along with the moves.
	losses() []*nn.Value
}

// A classifier is what the two parsers share, with its weights.
type classifier struct {
	transitions *parsing.Transitions
	system      transition.System
	width       int
	// cube says that the activation is the cube, and not the leaky ReLU.
	cube    bool
	output  nn.Linear
	newFeed func(g *nn.Graph, noise embed.Noise) feed
}

// maxWidth bounds the hidden layer, and with it the size of a table's row.
const maxWidth = 512

func newClassifier(p *nn.Params, transitions *parsing.Transitions, width int) classifier {
	p.Require(width > 0 && width <= maxWidth, "width")
	return classifier{transitions: transitions, system: transitions.Build(p), width: width}
}

// forward turns the hidden layer's input into scores: configurations × moves.
func (c *classifier) forward(g *nn.Graph, sums *nn.Value, dropout float64) *nn.Value {
	activation := g.LeakyReLU
	if c.cube {
		activation = g.Cube
	}
	return g.Linear(c.output, g.Dropout(activation(sums), dropout, nil))
}

// A scorer is the transition.Scorer over the tables of one batch.
type scorer struct {
	feed   feed
	graph  *nn.Graph
	tables []nn.Matrix
	bags   []nn.Bags
	scores *nn.Value
	// normalize turns scores into log-probabilities, which only a beam needs.
	normalize bool
	softmax   softmax
}

func (c *classifier) newScorer(f feed, mode nn.Mode) *scorer {
	count := len(f.tables())
	s := &scorer{feed: f, graph: nn.NewGraph(mode), tables: make([]nn.Matrix, count), bags: make([]nn.Bags, count)}
	inputs := make([]*nn.Value, count)
	for t, table := range f.tables() {
		inputs[t] = s.graph.Input(&s.tables[t], table.Cols())
	}
	s.scores = c.forward(s.graph, s.graph.SumBlocks(c.width, inputs, s.bags, nil), 0)
	return s
}

func (s *scorer) Score(configs []transition.Config) []float32 {
	s.graph.Reset()
	empty(s.bags)
	for i := range configs {
		s.feed.pick(&configs[i], s.bags)
	}
	scores := s.scores.Eval()
	if s.normalize {
		for i := range configs {
			row := scores.Row(i)
			total := s.softmax.over(configs[i].Legal(), row)
			for move := range row {
				row[move] -= total
			}
		}
	}
	return scores.Data[:scores.Rows*scores.Cols]
}

func empty(bags []nn.Bags) {
	for t := range bags {
		bags[t].Reset()
	}
}

// A softmax holds the probabilities of a set of moves, in the order in which the set yields them.
type softmax []float32

// over normalizes the scores of the moves, and returns the logarithm of their summed exponentials.
func (s *softmax) over(moves transition.MoveSet, scores []float32) float32 {
	values := (*s)[:0]
	for move := range moves.All() {
		values = append(values, scores[move])
	}
	*s = values
	return kernel.Softmax(values, values)
}

// NewAnnotator returns a parser for one goroutine.
func (c *classifier) NewAnnotator(mode nn.Mode) parsing.Annotator {
	f := c.newFeed(nn.NewGraph(mode), embed.Noise{})
	if c.cube {
		mode = nn.Float32 // cubes span too wide a range for an 8-bit output layer
	}
	return &annotator{c.newScorer(f, mode), c.transitions.NewDecoder(c.system)}
}

type annotator struct {
	*scorer
	decoder *parsing.MoveDecoder
}

func (a *annotator) Annotate(sentences []*conllu.Sentence, options parsing.Options) error {
	a.feed.tag(sentences, options.KeepTags)
	for t, table := range a.feed.tables() {
		a.tables[t] = table.Eval()
	}
	a.normalize = options.Beam > 1
	a.decoder.Decode(sentences, a.scorer, options)
	return nil
}
