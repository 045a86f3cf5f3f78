package data

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/data/conllu"
)

func TestVocabularyExtendsInOrderAndSurvivesAFile(t *testing.T) {
	var v, read Vocabulary
	v.Add("old")
	if leftOut := v.Extend(Counts{"rare": 1, "b": 2, "a": 2, "old": 9, "é": 5}, 2, 3); leftOut != 1 {
		t.Errorf("%d left out, want 1", leftOut)
	}
	encoded, _ := v.MarshalBinary()
	if err := read.UnmarshalBinary(encoded); err != nil || !slices.Equal(read.Items(), []string{"old", "é", "a"}) || read.ID("a") != 2 || read.ID("b") != Unknown {
		t.Errorf("got %q, %v", read.Items(), err)
	}
	if read.UnmarshalBinary(encoded[:len(encoded)-1]) == nil {
		t.Error("a cut vocabulary was accepted")
	}
}

func TestLabelsLearnTheRootsNameAndSkipGaps(t *testing.T) {
	var labels Labels
	words := []conllu.Word{{Head: 2, Deprel: "SBJ"}, {Head: 0, Deprel: "PRED"}, {Head: 2, Deprel: conllu.Gap}}
	if err := labels.Extend([]*conllu.Sentence{{Words: words}}); err != nil || !slices.Equal(labels.All(), []string{"PRED", "SBJ"}) {
		t.Errorf("got %q, %v", labels.All(), err)
	}
}

func TestBatchesHoldEveryExampleOnceAndAreEven(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(1, 2)), make([]int, 1000)
	for i := range sizes {
		sizes[i] = 1 + random.IntN(40)
	}
	batches := Batches(sizes, 500, random)
	for _, batch := range batches {
		words := 0
		for _, example := range batch {
			words += sizes[example]
		}
		if words < 450 || words > 550 {
			t.Errorf("a batch has %d words", words)
		}
	}
	if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(batches...)))); len(all) != len(sizes) || len(slices.Concat(batches...)) != len(sizes) {
		t.Errorf("%d of %d examples were dealt", len(all), len(sizes))
	}
}

func TestALongSentenceIsABatchByItself(t *testing.T) {
	var sentences []*conllu.Sentence
	for _, n := range []int{4, 900, 3, 5} {
		sentences = append(sentences, &conllu.Sentence{Words: make([]conllu.Word, n)})
	}
	if batches := ByLength(sentences, 100); len(batches) != 2 || !slices.Equal(Sizes(batches[0]), []int{3, 4, 5}) || batches[1][0] != sentences[1] {
		t.Errorf("got %d batches, the first of sizes %v", len(batches), Sizes(batches[0]))
	}
}

func TestHoldOutTakesASeededTenth(t *testing.T) {
	sentences := make([]*conllu.Sentence, 237)
	for i := range sentences {
		sentences[i] = &conllu.Sentence{Line: i}
	}
	train, dev := HoldOut(sentences, 1)
	_, same := HoldOut(sentences, 1)
	_, other := HoldOut(sentences, 2)
	if len(train) != 214 || len(dev) != 23 || !slices.Equal(dev, same) || slices.Equal(dev, other) {
		t.Errorf("got %d and %d sentences", len(train), len(dev))
	}
}

func TestGraftsSwapLikeForLikeAndStayTrees(t *testing.T) {
	sentences, err := ReadTreebank(t.Context(), "sample/train.conllu", nil)
	if err != nil {
		t.Fatal(err)
	}
	// arcs counts the kinds of arc, which a graft must not invent.
	arcs := func(counts Counts, sentence *conllu.Sentence) {
		for _, word := range sentence.Words {
			if word.Head != 0 {
				counts[sentence.Word(word.Head).UPOS+" "+word.Deprel+" "+word.UPOS]++
			}
		}
	}
	seen, made, changed := Counts{}, Counts{}, 0
	grafter, random := NewGrafter(sentences), rand.New(rand.NewPCG(1, 2))
	for s, sentence := range sentences {
		arcs(seen, sentence)
		for range 20 {
			grafted := grafter.Graft(s, random)
			if err := grafted.CheckTree(); err != nil {
				t.Fatal(err)
			}
			if arcs(made, grafted); !slices.Equal(grafted.Words, sentence.Words) {
				changed++
			}
		}
	}
	for arc := range made {
		if seen[arc] == 0 {
			t.Errorf("a graft made the arc %s", arc)
		}
	}
	if changed < 10*len(sentences) {
		t.Errorf("only %d grafts changed anything", changed)
	}
}

func TestSubstitutesKeepTheTreeAndTheTags(t *testing.T) {
	sentences, err := ReadTreebank(t.Context(), "sample/train.conllu", nil)
	if err != nil {
		t.Fatal(err)
	}
	type entry struct{ form, lemma, upos, feats string }
	entryOf := func(w conllu.Word) entry { return entry{w.Form, w.Lemma, w.UPOS, w.Feats} }
	lexicon, originals := map[entry]bool{}, Clone(sentences)
	for _, sentence := range sentences {
		for _, word := range sentence.Words {
			lexicon[entryOf(word)] = true
		}
	}
	substituter, random, changed := NewSubstituter(sentences), rand.New(rand.NewPCG(1, 2)), 0
	for s, sentence := range sentences {
		for i, word := range substituter.Substitute(sentence, 1, random).Words {
			was := originals[s].Words[i]
			if word.Form != was.Form {
				changed++
			}
			if !lexicon[entryOf(word)] || word.Head != was.Head || word.Deprel != was.Deprel || word.UPOS != was.UPOS || word.UPOS == "DET" && word != was {
				t.Errorf("%v became %v", was, word)
			}
		}
		if !slices.Equal(sentence.Words, originals[s].Words) {
			t.Errorf("sentence %d of the treebank was changed", s)
		}
	}
	if changed < len(sentences) {
		t.Errorf("only %d words were replaced", changed)
	}
}

func TestVocabularyTellsLikeItemsApart(t *testing.T) {
	var v Vocabulary
	var items []string
	for length := range 2 * inlineBytes {
		for _, last := range []string{"\x00", "\x01", "\xff"} {
			items = append(items, strings.Repeat("\x00", length)+last, strings.Repeat("\x81", 1+length)+last)
		}
	}
	for id, item := range append(items, "") {
		if v.ID(item) != Unknown || v.Add(item) != int32(id) {
			t.Errorf("%q was taken for another item", item)
		}
	}
	for id, item := range items {
		if got := v.ID(item); got != int32(id) {
			t.Errorf("%q is number %d, want %d", item, got, id)
		}
	}
}
