package embed

import (
	"strings"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
)

type tagSet struct{ upos, xpos, feats string }

func tagsOf(word *conllu.Word) tagSet { return tagSet{word.UPOS, word.XPOS, word.Feats} }

// each calls visit with the UPOS, the XPOS and each of the FEATS, marked apart.
func (t tagSet) each(visit func(feature string)) {
	if t.upos != conllu.Gap {
		visit("U" + t.upos)
	}
	if t.xpos != conllu.Gap {
		visit("X" + t.xpos)
	}
	if t.feats != conllu.Gap {
		for feature := range strings.SplitSeq(t.feats, "|") {
			visit("F" + feature)
		}
	}
}

// ExtendTags adds the sentences' tags to a vocabulary of features, for a model that reads tags.
func ExtendTags(features *data.Vocabulary, sentences []*conllu.Sentence) {
	sets, counts := map[tagSet]int{}, data.Counts{}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			sets[tagsOf(&sentence.Words[i])]++
		}
	}
	for set, count := range sets {
		set.each(func(feature string) { counts[feature] += count })
	}
	features.Extend(counts, 1, maxItems)
}

// A TagReader finds the features that a word's tags stand for. It serves one goroutine.
type TagReader struct {
	features *data.Vocabulary
	seen     map[tagSet][]int32
}

// NewTagReader returns a reader over a vocabulary that ExtendTags filled.
func NewTagReader(features *data.Vocabulary) *TagReader {
	return &TagReader{features, map[tagSet][]int32{}}
}

// Features returns the numbers of the word's tags, without those that training never saw.
func (r *TagReader) Features(word *conllu.Word) []int32 {
	ids, ok := r.seen[tagsOf(word)]
	if ok {
		return ids
	}
	tagsOf(word).each(func(feature string) {
		if id := r.features.ID(feature); id != data.Unknown {
			ids = append(ids, id)
		}
	})
	if len(r.seen) >= cachedForms {
		clear(r.seen)
	}
	r.seen[tagSet{strings.Clone(word.UPOS), strings.Clone(word.XPOS), strings.Clone(word.Feats)}] = ids
	return ids
}
