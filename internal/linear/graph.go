package linear

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
)

// A GraphSpec is all but the weights of the graph-based parser.
type GraphSpec struct {
	Shared           Shared      `msgpack:"shared"`
	Labels           data.Labels `msgpack:"labels"`
	ArcTemplates     string      `msgpack:"arc_templates"`
	BetweenTemplates string      `msgpack:"between_templates"`
}

// Extend adds the sentences' tags and labels, sizes the table, and returns notes for the user.
func (s *GraphSpec) Extend(sentences []*conllu.Sentence) (notes []string, err error) {
	if s.ArcTemplates == "" {
		s.ArcTemplates, s.BetweenTemplates = oneLine(arcTemplates), oneLine(betweenTemplates)
	}
	return s.Shared.extend(sentences), s.Labels.Extend(sentences)
}

// Describe tells users what the parser is.
func (s *GraphSpec) Describe() parsing.Description {
	return s.Shared.describe(&s.Labels, s.ArcTemplates, s.BetweenTemplates)
}

type graphModel struct {
	base
	spec                           *GraphSpec
	arcTemplates, betweenTemplates templates
}

// Build returns the parser that the spec describes.
func (s *GraphSpec) Build(p *nn.Params, pretrained *embed.Pretrained) parsing.Model {
	p.Require(s.Labels.Valid(), "labels")
	return &graphModel{s.Shared.build(p, pretrained), s, compile(p, s.ArcTemplates, arcPositions[:betweenPosition]), compile(p, s.BetweenTemplates, arcPositions)}
}

// NewAnnotator returns a parser for one goroutine.
func (m *graphModel) NewAnnotator(mode nn.Mode) parsing.Annotator {
	weights := tableOf(m.weights)
	return &graphAnnotator{labels: &m.spec.Labels, reader: m.readerToParse(mode), arcs: m.newScorer(weights), labeller: m.newTreeLabeller(weights)}
}

type graphAnnotator struct {
	labels   *data.Labels
	reader   *reader
	arcs     *arcScorer
	labeller *treeLabeller
	decoder  parsing.TreeDecoder
}

func (a *graphAnnotator) Annotate(sentences []*conllu.Sentence, options parsing.Options) error {
	for i, words := range a.reader.read(sentences, options.KeepTags) {
		if err := a.decoder.Decode(sentences[i], a.arcs.score(words), a.labels, options); err != nil {
			return err
		}
		a.labeller.label(words, sentences[i].Words, a.choose)
	}
	return nil
}

// choose writes the best label, unless the word keeps a given one.
func (a *graphAnnotator) choose(word *conllu.Word, scores []float32) int {
	if word.Deprel != conllu.Gap {
		return int(a.labels.Others.ID(word.Deprel))
	}
	best := kernel.ArgMax(scores)
	word.Deprel = a.labels.Others.Item(best)
	return best
}
