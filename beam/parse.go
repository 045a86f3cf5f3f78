// Package stemmabeam runs Stemma on Apache Beam. [Parse] is a transform from documents to parsed
// sentences, and a [Job] is a whole pipeline from files to shards of CoNLL-U.
//
// Local paths always work. For gs:// or s3://, import that file system of Beam's.
package stemmabeam

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/textio"
)

func init() {
	register.DoFn4x1[context.Context, Document, func(Parsed), func(Reject), error](&parseFn{})
	register.Emitter1[Parsed]()
	register.Emitter1[Reject]()
}

// A Document is raw text. A blank line ends a paragraph.
type Document struct {
	// ID goes into the IDs of its sentences, which are unique if the documents' are.
	ID   string
	Text string
}

// Parsed is a sentence and its place, since a PCollection has no order.
type Parsed struct {
	Document string
	// Index counts the document's sentences from 0.
	Index    int
	Sentence stemma.Sentence
}

// A Reject is a place in a document that could not be read. Line counts from 1.
type Reject struct {
	Document string
	Line     int
	Cause    string
}

// Parse turns a PCollection of [Document] into one of [Parsed] and one of [Reject].
// A worker process loads the model once, and its threads share it.
func Parse(s beam.Scope, model Model, documents beam.PCollection) (sentences, rejects beam.PCollection) {
	return beam.ParDo2(s.Scope("stemma.Parse"), &parseFn{model}, documents)
}

type parseFn struct{ Model Model }

func (f *parseFn) ProcessElement(ctx context.Context, document Document, emit func(Parsed), reject func(Reject)) error {
	parser, err := f.Model.parser(ctx)
	if err != nil {
		return err
	}
	var counts Counts
	skip := func(fault error) {
		place, ok := errors.AsType[*textio.Error](fault)
		if !ok {
			place = &textio.Error{Cause: fault.Error()}
		}
		counts.Rejects++
		reject(Reject{document.ID, place.Line, place.Cause})
	}
	err = parser.Stream(ctx, stemma.Source{
		Reader: strings.NewReader(document.Text),
		Name:   document.ID,
		Format: stemma.Text,
		IDs:    &stemma.Numbering{Prefix: url.PathEscape(document.ID) + "-"},
		Skip:   skip,
	}, func(sentences []*stemma.Sentence) error {
		for _, sentence := range sentences {
			if counts.Sentences == 0 {
				sentence.Comments = slices.Insert(sentence.Comments, 0, stemma.DocumentComment(document.ID))
			}
			emit(Parsed{document.ID, int(counts.Sentences), *sentence})
			counts.Add(sentence, false)
		}
		return nil
	})
	if _, inContent := errors.AsType[*textio.Error](err); inContent {
		skip(err)
		err = nil
	}
	report(ctx, counts)
	return err
}
