package stemmabeam

import (
	"context"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/stemma/stemma/beam/internal/shards"
)

// Counts say what has become of some input.
type Counts = shards.Counts

// Namespace holds the Beam counters: documents, sentences, words and rejects.
const Namespace = "stemma"

var (
	documentCounter = beam.NewCounter(Namespace, "documents")
	sentenceCounter = beam.NewCounter(Namespace, "sentences")
	wordCounter     = beam.NewCounter(Namespace, "words")
	rejectCounter   = beam.NewCounter(Namespace, "rejects")
)

func report(ctx context.Context, counts Counts) {
	documentCounter.Inc(ctx, counts.Documents)
	sentenceCounter.Inc(ctx, counts.Sentences)
	wordCounter.Inc(ctx, counts.Words)
	rejectCounter.Inc(ctx, counts.Rejects)
}
