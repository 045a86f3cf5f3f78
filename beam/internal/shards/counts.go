package shards

import (
	"slices"
	"strings"

	"github.com/stemma/stemma"
)

// Counts say what has become of some input.
type Counts struct {
	Documents, Sentences, Words int64
	// Rejects counts the records that could not be read.
	Rejects int64
	// Shards counts all shards. Of them, Reused were finished before, and Truncated met a fault that ended the reading.
	Shards, Reused, Truncated int64
}

// Plus returns the sum.
func (c Counts) Plus(o Counts) Counts {
	return Counts{
		c.Documents + o.Documents, c.Sentences + o.Sentences, c.Words + o.Words, c.Rejects + o.Rejects,
		c.Shards + o.Shards, c.Reused + o.Reused, c.Truncated + o.Truncated,
	}
}

// Add counts a sentence. It starts a document if it is the first of its source, or if a comment says so.
func (c *Counts) Add(sentence *stemma.Sentence, isFirst bool) {
	if isFirst || slices.ContainsFunc(sentence.Comments, func(comment string) bool { return strings.HasPrefix(comment, "# newdoc") }) {
		c.Documents++
	}
	c.Sentences++
	c.Words += int64(len(sentence.Words))
}
