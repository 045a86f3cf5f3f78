// Package biaffine is the graph-based parser of Dozat and Manning (2017): it scores
// every arc from BiLSTM states, finds the best tree, and labels its arcs.
package biaffine

import (
	"strconv"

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
	// Members is the number of networks that learn apart and add up their scores. Zero stands for one.
	Members int `msgpack:"members,omitempty"`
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
	mean := 1 / float32(max(1, s.Members))
	s.HeadSharpness, s.LabelSharpness = mean, mean
	return notes, s.Labels.Extend(sentences)
}

// Describe tells users what the parser is.
func (s *Spec) Describe() parsing.Description {
	sizes := append(s.Encoder.Sizes(), checkpoints.Size{Name: "arc width", Value: s.ArcWidth}, checkpoints.Size{Name: "label width", Value: s.LabelWidth})
	if s.Members > 1 {
		sizes = append(sizes, checkpoints.Size{Name: "networks", Value: s.Members})
	}
	return parsing.Description{GoldTags: s.Encoder.Dimensions.Features > 0, Tags: s.Tagger.Columns(), Labels: s.Labels.All(), Sizes: sizes}
}

// A Model is a parser with its weights. Any number of goroutines may share it.
type Model struct {
	spec    *Spec
	members []*member
}

// A member is the weights of one whole network.
type member struct {
	encoder *embed.Encoder
	tags    *tagger.Heads
	// roles projects a state to its word's four vectors: as dependent and as head, for arcs and then for labels.
	roles nn.Linear
	// The bias of arcs scores a head alone; the terms without the head would cancel in the softmax.
	arcs, distances nn.Linear
	// labels holds the terms that involve the head, and labelPrior the others.
	labels, labelPrior nn.Linear
}

const (
	// maxLabelWidth bounds the label scorer, whose size grows with its square.
	maxLabelWidth = 256
	maxMembers    = 8
)

// Build returns the parser that the spec describes.
func (s *Spec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	m := &Model{spec: s, members: []*member{s.newMember(p, pretrained)}}
	if p.Require(s.Members <= maxMembers, "members") {
		for i := 2; i <= s.Members; i++ {
			m.members = append(m.members, s.newMember(p.Scope("member"+strconv.Itoa(i)), pretrained))
		}
	}
	return m
}

func (s *Spec) newMember(p *nn.Params, pretrained *embed.Pretrained) *member {
	m := &member{encoder: embed.NewEncoder(p.Scope("encoder"), &s.Encoder, pretrained)}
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
