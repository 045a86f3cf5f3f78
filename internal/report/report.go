// Package report presents scores: those of one system as tables, and a comparison
// of several as text, JSON or one HTML page.
package report

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
)

// bootstrapSeed is fixed, so that the same parses always give the same report.
const bootstrapSeed = 1

// A System is one parser's output on the test set.
type System struct {
	Name      string
	Sentences []*conllu.Sentence
	// Model is nil for a file of parses, whose origin is unknown.
	Model *Model
}

// A Model is what is known of a parser that was run for the comparison.
type Model struct {
	Parser   string
	GoldTags bool
	Bytes    int64
	// WordsPerSecond is on one thread.
	WordsPerSecond float64
}

type scoredSystem struct {
	System
	result *eval.Result
}

// A pair holds the scores of system A less those of system B.
type pair struct {
	A   string          `json:"a"`
	B   string          `json:"b"`
	UAS eval.Difference `json:"UAS"`
	LAS eval.Difference `json:"LAS"`
}

// A Comparison scores systems on one test set. It needs at least one before it is written.
type Comparison struct {
	test    string
	gold    []*conllu.Sentence
	systems []scoredSystem
	pairs   []pair
}

// New starts a comparison on the gold sentences of the named test set.
func New(test string, gold []*conllu.Sentence) *Comparison {
	return &Comparison{test: test, gold: gold}
}

// Add scores a system, and tests its difference from each one added before.
func (c *Comparison) Add(system System) error {
	result, err := eval.Score(c.gold, system.Sentences)
	if err != nil {
		return err
	}
	for _, earlier := range c.systems {
		difference, err := eval.Bootstrap(earlier.result, result, bootstrapSeed)
		if err != nil {
			return err
		}
		c.pairs = append(c.pairs, pair{earlier.Name, system.Name, difference.UAS, difference.LAS})
	}
	c.systems = append(c.systems, scoredSystem{system, result})
	return nil
}

func (c *Comparison) words() int { return data.CountWords(c.gold) }

func (c *Comparison) results() []*eval.Result {
	results := make([]*eval.Result, len(c.systems))
	for i, system := range c.systems {
		results[i] = system.result
	}
	return results
}
