package eval

import (
	"cmp"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// A tally adds aligned passages up to a Result.
type tally struct {
	result     Result
	relations  relations
	confusions map[[2]*relation]int
}

func newTally() *tally {
	return &tally{
		result: Result{
			ByArcLength: arcLengths.groups(), BySentenceLength: sentenceLengths.groups(), ByDepth: depths.groups(),
			ByProjectivity: []Group{{Name: "projective"}, {Name: "non-projective"}},
		},
		relations:  relations{},
		confusions: map[[2]*relation]int{},
	}
}

// A verdict says what an aligned pair of words agrees on. An unaligned word has the zero verdict.
type verdict struct {
	upos, xpos, features, lemma, head, label, functionWords bool
}

func judge(gold, system *side, g, s int) verdict {
	if g == none || s == none {
		return verdict{}
	}
	want, got := &gold.words[g], &system.words[s]
	v := verdict{
		upos:     want.UPOS == got.UPOS,
		xpos:     want.XPOS == got.XPOS,
		features: sameFeatures(want.Feats, got.Feats),
		lemma:    want.Lemma == got.Lemma || want.Lemma == conllu.Gap || decomposed(want.Lemma) == decomposed(got.Lemma),
		head:     want.head == root && got.head == root || want.head >= 0 && got.head >= 0 && gold.words[want.head].partner == got.head,
		label:    want.relation == got.relation,
	}
	for g, s = want.firstFunctionWord, got.firstFunctionWord; g != none && s != none; {
		want, got = &gold.words[g], &system.words[s]
		if want.partner != s || want.relation != got.relation || want.UPOS != got.UPOS || !sameFeatures(want.Feats, got.Feats) {
			break
		}
		g, s = want.nextFunctionWord, got.nextFunctionWord
	}
	v.functionWords = g == none && s == none
	return v
}

func (t *tally) addPassage(gold, system *side) {
	for i := range gold.words {
		w := &gold.words[i]
		w.skipped = w.head == none
		if w.partner != none {
			partner := &system.words[w.partner]
			partner.skipped = w.skipped
			if !w.skipped {
				t.confusions[[2]*relation{w.relation, partner.relation}]++
				t.result.AlignedArcs++
				t.result.AlignedContentArcs += oneIf(w.relation.content)
			}
		}
	}
	gold.linkFunctionWords()
	system.linkFunctionWords()

	firstSentence := len(t.result.PerSentence)
	t.addSide(gold, system, func(i int) verdict { return judge(gold, system, i, gold.words[i].partner) })
	t.addSide(system, gold, func(i int) verdict { return judge(gold, system, system.words[i].partner, i) })
	at := 0
	for i := range system.words {
		for system.words[i].start >= gold.sentences[at].end {
			at++
		}
		t.result.PerSentence[firstSentence+at].System += oneIf(!system.words[i].skipped)
	}
}

// addSide counts one side's tokens, words and sentences: the gold ones for recall, the system's for precision.
func (t *tally) addSide(own, other *side, verdictOn func(word int) verdict) {
	r := &t.result
	tokens := other.tokens
	for i := range own.tokens {
		for len(tokens) > 1 && tokens[0].start < own.tokens[i].start {
			tokens = tokens[1:]
		}
		r.Tokens.count(own.name, tokens[0].span == own.tokens[i].span)
	}
	sentences := other.sentences
	for _, s := range own.sentences {
		for len(sentences) > 1 && sentences[0].start < s.start {
			sentences = sentences[1:]
		}
		sameSpan := sentences[0].span == s.span
		r.Sentences.count(own.name, sameSpan)

		var arcs, heads, labelled int
		lengthGroup := &r.BySentenceLength[sentenceLengths.index(s.afterLast-s.first)]
		for i := s.first; i < s.afterLast; i++ {
			w, v := &own.words[i], verdictOn(i)
			t.addTags(own.name, w, v)
			if !w.skipped {
				t.addArc(own.name, w, i, v)
				lengthGroup.count(own.name, v)
				arcs, heads, labelled = arcs+1, heads+oneIf(v.head), labelled+oneIf(v.head && v.label)
			}
		}
		if own.name == goldSide {
			r.PerSentence = append(r.PerSentence, SentenceCounts{Gold: arcs, UAS: heads, LAS: labelled})
		}
		if arcs > 0 {
			sameWords := sameSpan && other.countArcs(sentences[0]) == arcs
			r.UEM.count(own.name, sameWords && heads == arcs)
			r.LEM.count(own.name, sameWords && labelled == arcs)
		}
	}
}

func (s *side) countArcs(in sentence) int {
	arcs := 0
	for i := in.first; i < in.afterLast; i++ {
		arcs += oneIf(!s.words[i].skipped)
	}
	return arcs
}

func (t *tally) addTags(side sideName, w *word, v verdict) {
	r := &t.result
	r.Words.count(side, w.partner != none)
	r.UPOS.count(side, v.upos)
	r.XPOS.count(side, v.xpos)
	r.UFeats.count(side, v.features)
	r.AllTags.count(side, v.upos && v.xpos && v.features)
	r.Lemmas.count(side, v.lemma)
}

func (t *tally) addArc(side sideName, w *word, index int, v verdict) {
	r, labelled := &t.result, v.head && v.label
	r.UAS.count(side, v.head)
	r.LAS.count(side, labelled)
	r.LS.count(side, v.label)
	if w.relation.content {
		r.CLAS.count(side, labelled)
		r.MLAS.count(side, labelled && v.upos && v.features && v.functionWords)
		r.BLEX.count(side, labelled && v.lemma)
	}
	w.relation.count(side, v)
	if w.head == none { // an arc that the system left out has no length or depth
		return
	}
	length := 0
	if w.head != root {
		length = max(w.head-index, index-w.head)
	}
	r.ByArcLength[arcLengths.index(length)].count(side, v)
	r.ByDepth[depths.index(w.depth)].count(side, v)
	r.ByProjectivity[oneIf(w.nonProjective)].count(side, v)
}

func (g *Group) count(side sideName, v verdict) {
	g.UAS.count(side, v.head)
	g.LAS.count(side, v.head && v.label)
}

func (t *tally) finish() *Result {
	r := t.result
	for _, relation := range t.relations {
		if relation.LAS.Gold+relation.LAS.System > 0 {
			r.ByRelation = append(r.ByRelation, relation.Group)
		}
	}
	slices.SortFunc(r.ByRelation, func(a, b Group) int { return cmp.Compare(a.Name, b.Name) })
	for pair, count := range t.confusions {
		r.Confusions = append(r.Confusions, Confusion{pair[0].Name, pair[1].Name, count})
	}
	slices.SortFunc(r.Confusions, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Gold, b.Gold), cmp.Compare(a.System, b.System))
	})
	return &r
}
