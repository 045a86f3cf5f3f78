package tagger

import (
	"math/rand/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/nn"
)

// A StandaloneSpec is all but the weights of a tagger with an encoder of its own, for a parser that reads tags.
type StandaloneSpec struct {
	Encoder embed.Spec `msgpack:"encoder"`
	Tags    Spec       `msgpack:"tags"`
}

// Extend adds the sentences' words and tags, and returns notes for the user.
func (s *StandaloneSpec) Extend(sentences []*conllu.Sentence) (notes []string) {
	s.Encoder.Extend(embed.CountForms(sentences))
	return s.Tags.Extend(sentences)
}

// A Standalone is a tagger with its weights. Any number of goroutines may share it.
type Standalone struct {
	encoder *embed.Encoder
	heads   *Heads
}

// Build returns the tagger, or nil if the spec is nil or has no column to predict. pretrained may be nil.
func (s *StandaloneSpec) Build(p *nn.Params, pretrained *embed.Pretrained) *Standalone {
	if s == nil || len(s.Tags.Columns()) == 0 {
		return nil
	}
	p.Require(s.Encoder.Dimensions.Features == 0, "dimensions")
	encoder := embed.NewEncoder(p.Scope("encoder"), &s.Encoder, pretrained)
	return &Standalone{encoder, NewHeads(p, &s.Tags, encoder.Width())}
}

// A Tagger is a Standalone within one graph, and serves one goroutine.
type Tagger struct {
	encoding *embed.Encoding
	tagging  *Tagging
}

func (m *Standalone) forward(g *nn.Graph, dropout float64) *Tagger {
	encoding := m.encoder.Encode(g, embed.Noise{Dropout: dropout})
	return &Tagger{encoding, m.heads.Tag(g, encoding.Top())}
}

// NewTagger returns a tagger for one goroutine.
func (m *Standalone) NewTagger(mode nn.Mode) *Tagger { return m.forward(nn.NewGraph(mode), 0) }

// Tag sets the predicted columns of the sentences. With keep, it fills only the gaps.
func (t *Tagger) Tag(sentences []*conllu.Sentence, keep bool) {
	t.encoding.Load(sentences, nil)
	t.tagging.Write(sentences, keep)
}

// A Sampler tags the tagger's own training sentences with the kind of mistakes that it makes on new text, for a parser to
// learn from. It hides words and applies dropout, so the mistakes differ each time. It serves one goroutine.
type Sampler struct {
	tagger *Tagger
	copies []*conllu.Sentence
}

// NewSampler returns a sampler for one goroutine. The more dropout, the more mistakes.
func (m *Standalone) NewSampler(dropout float64) *Sampler {
	return &Sampler{tagger: m.forward(nn.NewGraph(nn.Training), dropout)}
}

// Sample returns tagged copies of the sentences' words, valid until the next call.
func (s *Sampler) Sample(sentences []*conllu.Sentence, random *rand.Rand) []*conllu.Sentence {
	for i, sentence := range sentences {
		if i == len(s.copies) {
			s.copies = append(s.copies, &conllu.Sentence{})
		}
		s.copies[i].Words = append(s.copies[i].Words[:0], sentence.Words...)
	}
	copies := s.copies[:len(sentences)]
	s.tagger.tagging.graph.Seed(random.Uint64())
	s.tagger.encoding.Load(copies, random)
	s.tagger.tagging.Write(copies, false)
	return copies
}
