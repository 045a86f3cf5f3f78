package biaffine

import (
	"math/rand/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
)

// A network is some of a model's members within one graph, with their scores added up. Rows are those of each encoding.
type network struct {
	*Model
	encodings []*embed.Encoding
	tagging   *tagger.Tagging
	// arcScores holds, for each sentence in turn, a square of scores by dependent and head, the root first.
	arcScores *nn.Value
	// labelScores has the scores of each row's labels, given that headRows lists its head.
	labelScores *nn.Value
	headRows    []int32
}

func (m *Model) forward(g *nn.Graph, members []*member, noise embed.Noise) *network {
	n := &network{Model: m}
	for i, member := range members {
		encoding := member.encoder.Encode(g, noise)
		n.encodings = append(n.encodings, encoding)
		if i == 0 {
			n.tagging = member.tags.Tag(g, encoding.Top())
			n.arcScores, n.labelScores = n.score(g, member, encoding, noise.Dropout)
			continue
		}
		n.tagging.Add(member.tags, encoding.Top())
		arcs, labels := n.score(g, member, encoding, noise.Dropout)
		n.arcScores, n.labelScores = g.Add(n.arcScores, arcs), g.Add(n.labelScores, labels)
	}
	return n
}

func (n *network) score(g *nn.Graph, m *member, encoding *embed.Encoding, dropout float64) (arcs, labels *nn.Value) {
	roles := g.Dropout(g.LeakyReLU(g.Linear(m.roles, encoding.Top())), dropout, &encoding.Sentences)
	arc, label := n.spec.ArcWidth, n.spec.LabelWidth
	arcDependent, arcHead := g.Columns(roles, 0, arc), g.Columns(roles, arc, 2*arc)                                // rows × arc
	labelDependent, labelHead := g.Columns(roles, 2*arc, 2*arc+label), g.Columns(roles, 2*arc+label, roles.Cols()) // rows × label

	arcs = g.Pairs(g.Linear(m.arcs, arcDependent), arcHead, g.Linear(m.distances, arcDependent), &encoding.Starts)
	labels = g.Add(g.Bilinear(m.labels, labelDependent, g.Gather(labelHead, &n.headRows)), g.Linear(m.labelPrior, labelDependent))
	return arcs, labels
}

// loadWords makes the sentences the graph's batch. random is nil outside training.
func (n *network) loadWords(sentences []*conllu.Sentence, random *rand.Rand) {
	for _, encoding := range n.encodings {
		encoding.Load(sentences, random)
	}
}

// row returns the row of a word of sentence s, where ID 0 is the root.
func (n *network) row(s, id int) int { return int(n.encodings[0].Starts[s]) + id }

// cutSquare splits the square of a sentence of n words off the front of a column of arc scores.
func cutSquare(scores []float32, n int) (square nn.Matrix, rest []float32) {
	size := (n + 1) * (n + 1)
	return nn.Matrix{Rows: n + 1, Cols: n + 1, Stride: n + 1, Data: scores[:size]}, scores[size:]
}

// loadHeads points the label scorer at the heads that the words now have.
func (n *network) loadHeads(sentences []*conllu.Sentence) {
	n.headRows = n.headRows[:0]
	for s, sentence := range sentences {
		root := int32(n.row(s, 0))
		n.headRows = append(n.headRows, root)
		for i := range sentence.Words {
			n.headRows = append(n.headRows, root+int32(max(0, sentence.Words[i].Head)))
		}
	}
}
