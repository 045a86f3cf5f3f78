package data

import (
	"fmt"

	"github.com/stemma/stemma/data/conllu"
)

// MaxLabels is the most relations that a treebank may have.
const MaxLabels = 1000

// Labels are a parser's relations. The root's label goes to the root word, and the others to the other words.
type Labels struct {
	Root   string     `msgpack:"root"`
	Others Vocabulary `msgpack:"others"`
}

// Extend adds the relations of the sentences. Not every treebank spells the root's "root", so that is learned too.
func (l *Labels) Extend(sentences []*conllu.Sentence) error {
	onRoots, onOthers := Counts{}, Counts{}
	for _, sentence := range sentences {
		for _, word := range sentence.Words {
			switch {
			case word.Deprel == conllu.Gap || word.Head == conllu.NoHead:
			case word.Head == 0:
				onRoots[word.Deprel]++
			default:
				onOthers[word.Deprel]++
			}
		}
	}
	if len(onRoots) > 0 {
		l.Root = onRoots.Ranked()[0]
	} else if l.Root == "" {
		l.Root = "root"
	}
	if leftOut := l.Others.Extend(onOthers, 1, MaxLabels); leftOut > 0 {
		return fmt.Errorf("the training data has %d different relations, and the limit is %d", MaxLabels+leftOut, MaxLabels)
	}
	if l.Others.Len() == 0 {
		l.Others.Add("dep") // UD's unspecified relation
	}
	return nil
}

// Valid reports whether labels from a file can be used.
func (l *Labels) Valid() bool {
	return Writable(l.Root) && l.Others.Writable() && l.Others.Len() > 0 && l.Others.Len() <= MaxLabels
}

// All returns the labels, the root's first.
func (l *Labels) All() []string {
	return append([]string{l.Root}, l.Others.Items()...)
}
