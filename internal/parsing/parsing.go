// Package parsing is the contract between the pipeline and the kinds of parser, and holds what they share.
package parsing

import (
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// A Spec is all of a parser but its weights: dimensions and vocabularies, tagged for the model file.
type Spec interface {
	// Extend adds what the training sentences hold, after what is there already, and returns notes for the user.
	Extend(sentences []*conllu.Sentence) (notes []string, err error)
	// Build returns the parser. The spec may come from a damaged file: faults go to p.Require. pretrained may be nil.
	Build(p *nn.Params, pretrained *embed.Pretrained) Model
	Describe() Description
}

// A Description tells users what a parser is.
type Description struct {
	// GoldTags says that the parser reads tags. Otherwise Tags names the columns of them that it predicts.
	GoldTags bool
	Tags     []string
	Labels   []string
	Sizes    []checkpoints.Size
}

// A Model is a parser with its weights. Any number of goroutines may share it.
type Model interface {
	NewAnnotator(mode nn.Mode) Annotator
	// Tasks returns the steps that train it. The last is named ParserTask.
	Tasks(lesson Lesson) []trainer.Task
}

// ParserTask names the task that trains the parser itself.
const ParserTask = "parser"

// TagWeight is the weight of each tag column's loss, where a parser shares its encoder with the tag heads.
const TagWeight = 0.8

// A Lesson is what a parser is trained on, and how.
type Lesson struct {
	// Train may have gaps in any column. Dev may be empty.
	Train, Dev []*conllu.Sentence
	// Teachers have labelled the sentences in ModelLabelled. Only a biaffine parser is given either.
	Teachers      []Model
	ModelLabelled []*conllu.Sentence
	Variation     data.Variation
	Plan          trainer.Plan
	Noise         embed.Noise
	Threads       int
	// Note tells the user something.
	Note func(text string)
}

// Options say how to decode. The pipeline passes a parser only those that apply to it.
type Options struct {
	// KeepTags and KeepArcs leave what the input gives, and predict the gaps.
	KeepTags, KeepArcs bool
	// Confidence writes HeadProb and LabelProb to MISC.
	Confidence bool
	// Eisner restricts a graph-based parser to projective trees.
	Eisner bool
	// Beam is the width of a transition-based parser's search; 0 is the model's own.
	Beam int
	// Trace makes a transition-based parser fill each sentence's Derivation.
	Trace bool
}

// An Annotator tags and parses on one goroutine, reusing its buffers.
type Annotator interface {
	// Annotate rewrites the columns that the model predicts. No sentence is empty,
	// and a sentence's result does not depend on the others.
	Annotate(sentences []*conllu.Sentence, options Options) error
}

// BatchWords is the size of the batches that an Annotator is given: wide enough for
// the recurrent products, and small enough for the activations to stay in cache.
const BatchWords = 640
