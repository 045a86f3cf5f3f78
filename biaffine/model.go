// Package biaffine is the graph-based parser of Dozat and Manning (2017): it scores
// every arc from BiLSTM states, finds the best tree, and labels its arcs.
package biaffine

import (
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
)

// A Spec is all of a parser but its weights.
type Spec struct {
	Encoder embed.Spec  `msgpack:"encoder"`
	Tagger  tagger.Spec `msgpack:"tagger"`
	Labels  data.Labels `msgpack:"labels"`
	// ArcWidth and LabelWidth are the sizes of a word's vectors for each of the two scorers.
	ArcWidth   int `msgpack:"arc_width"`
	LabelWidth int `msgpack:"label_width"`
	// HeadSharpness and LabelSharpness multiply scores before they become probabilities. Calibrate sets them.
	HeadSharpness  float32 `msgpack:"head_sharpness"`
	LabelSharpness float32 `msgpack:"label_sharpness"`
}

// Extend adds the sentences' words, tags and labels, and returns notes for the user.
// An encoder with features reads tags, and then none are predicted.
func (s *Spec) Extend(sentences []*conllu.Sentence) (notes []string, err error) {
	s.Encoder.Extend(embed.CountForms(sentences))
	if s.Encoder.Dimensions.Features > 0 {
		embed.ExtendTags(&s.Encoder.Features, sentences)
	} else {
		notes = s.Tagger.Extend(sentences)
	}
	s.HeadSharpness, s.LabelSharpness = 1, 1
	return notes, s.Labels.Extend(sentences)
}

// Describe tells users what the parser is.
func (s *Spec) Describe() parsing.Description {
	sizes := append(s.Encoder.Sizes(), checkpoints.Size{Name: "arc width", Value: s.ArcWidth}, checkpoints.Size{Name: "label width", Value: s.LabelWidth})
	return parsing.Description{GoldTags: s.Encoder.Dimensions.Features > 0, Tags: s.Tagger.Columns(), Labels: s.Labels.All(), Sizes: sizes}
}

// A Model is a parser with its weights. Any number of goroutines may share it.
type Model struct {
	spec    *Spec
	encoder *embed.Encoder
	tags    *tagger.Heads
	// roles projects a state to its word's four vectors: as dependent and as head, for arcs and then for labels.
	roles nn.Linear
	// The bias of arcs scores a head alone; the terms without the head would cancel in the softmax.
	arcs, distances nn.Linear
	// labels holds the terms that involve the head, and labelPrior the others.
	labels, labelPrior nn.Linear
}

// maxLabelWidth bounds the label scorer, whose size grows with its square.
const maxLabelWidth = 256

// Build returns the parser that the spec describes.
func (s *Spec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	m := &Model{spec: s, encoder: embed.NewEncoder(p.Scope("encoder"), &s.Encoder, pretrained)}
	arc, label, classes := s.ArcWidth, s.LabelWidth, s.Labels.Others.Len()
	p.Require(s.Labels.Valid(), "labels")
	p.Require(min(arc, label) > 0 && arc <= embed.MaxWidth && label <= maxLabelWidth, "width")
	p.Require(s.HeadSharpness > 0 && s.LabelSharpness > 0, "sharpness")
	m.tags = tagger.NewHeads(p.Scope("tagger"), &s.Tagger, m.encoder.Width())
	m.roles = nn.NewLinear(p.Scope("roles"), m.encoder.Width(), 2*arc+2*label)
	m.arcs = nn.NewZeroLinear(p.Scope("arcs"), arc, arc)
	m.distances = nn.NewZeroLinear(p.Scope("distances"), arc, nn.DistanceClasses)
	m.labels = nn.NewZeroLinear(p.Scope("labels"), label, classes*label)
	m.labelPrior = nn.NewZeroLinear(p.Scope("label_prior"), label, classes)
	return m
}

// A network is the model within one graph. Rows are those of its encoding.
type network struct {
	*Model
	encoding *embed.Encoding
	tagging  *tagger.Tagging
	// arcScores holds, for each sentence in turn, a square of scores by dependent and head, the root first.
	arcScores *nn.Value
	// labelScores has the scores of each row's labels, given that headRows lists its head.
	labelScores *nn.Value
	headRows    []int32
}

func (m *Model) forward(g *nn.Graph, noise embed.Noise) *network {
	n := &network{Model: m, encoding: m.encoder.Encode(g, noise)}
	n.tagging = m.tags.Tag(g, n.encoding.Top())

	roles := g.Dropout(g.LeakyReLU(g.Linear(m.roles, n.encoding.Top())), noise.Dropout, &n.encoding.Sentences)
	arc, label := m.spec.ArcWidth, m.spec.LabelWidth
	arcDependent, arcHead := g.Columns(roles, 0, arc), g.Columns(roles, arc, 2*arc)                                // rows × arc
	labelDependent, labelHead := g.Columns(roles, 2*arc, 2*arc+label), g.Columns(roles, 2*arc+label, roles.Cols()) // rows × label

	n.arcScores = g.Pairs(g.Linear(m.arcs, arcDependent), arcHead, g.Linear(m.distances, arcDependent), &n.encoding.Starts)
	n.labelScores = g.Add(g.Bilinear(m.labels, labelDependent, g.Gather(labelHead, &n.headRows)), g.Linear(m.labelPrior, labelDependent))
	return n
}

// cutSquare splits the square of a sentence of n words off the front of a column of arc scores.
func cutSquare(scores []float32, n int) (square nn.Matrix, rest []float32) {
	size := (n + 1) * (n + 1)
	return nn.Matrix{Rows: n + 1, Cols: n + 1, Stride: n + 1, Data: scores[:size]}, scores[size:]
}

// loadHeads points the label scorer at the heads that the words now have.
func (n *network) loadHeads(sentences []*conllu.Sentence) {
	n.headRows = n.headRows[:0]
	for s, sentence := range sentences {
		root := n.encoding.Starts[s]
		n.headRows = append(n.headRows, root)
		for i := range sentence.Words {
			n.headRows = append(n.headRows, root+int32(max(0, sentence.Words[i].Head)))
		}
	}
}
