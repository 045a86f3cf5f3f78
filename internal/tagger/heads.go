package tagger

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/edit"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

// Heads holds one classifier for each predicted column. Any number of goroutines may share it.
type Heads struct {
	spec     *Spec
	columns  []column
	layers   []nn.Linear
	features nn.Linear
	scripts  []edit.Script
	lemma    nn.Linear
}

// NewHeads returns the classifiers that the spec describes, over states of the given width.
func NewHeads(p *nn.Params, spec *Spec, width int) *Heads {
	h := &Heads{spec: spec}
	for _, c := range spec.columns() {
		if c.values.Len() > 0 && p.Require(c.values.Writable() && c.values.Len() <= maxClasses, c.name) {
			h.columns = append(h.columns, c)
			h.layers = append(h.layers, nn.NewLinear(p.Scope(c.name), width, c.values.Len()))
		}
	}
	if n := spec.Features.Len(); n > 0 && p.Require(n <= maxFeatures, "features") {
		h.features = nn.NewLinear(p.Scope("features"), width, n)
	}
	scripts, ok := spec.Lemmas.parseScripts()
	if p.Require(ok, "LEMMA") && len(scripts) > 0 {
		h.scripts, h.lemma = scripts, nn.NewLinear(p.Scope("LEMMA"), width, len(scripts))
	}
	return h
}

// A Tagging is the heads within one graph. Its rows are those of an embed.Encoding: a root, then the words, for each sentence.
type Tagging struct {
	*Heads
	graph  *nn.Graph
	states *nn.Value
	scores []*nn.Value
	gold   [][]int32
	// Lemmas are scored only for the words in lemmaRows: in prediction, those that the lexicon lacks.
	lemmaScores          *nn.Value
	lemmaRows, lemmaGold []int32
	unlisted             []*conllu.Word
	entry                []byte
}

// Tag adds the heads to a graph.
func (h *Heads) Tag(g *nn.Graph, states *nn.Value) *Tagging {
	t := &Tagging{Heads: h, graph: g, states: states, gold: make([][]int32, len(h.layers))}
	for _, layer := range h.layers {
		t.scores = append(t.scores, g.Linear(layer, states)) // rows × values
	}
	if h.scripts != nil {
		t.lemmaScores = g.Linear(h.lemma, g.Gather(states, &t.lemmaRows)) // lemma rows × scripts
	}
	return t
}

// Add lets other heads of the same spec, on states of their own, add their scores to the predictions.
func (t *Tagging) Add(other *Heads, states *nn.Value) {
	g := t.graph
	for i, layer := range other.layers {
		t.scores[i] = g.Add(t.scores[i], g.Linear(layer, states))
	}
	if t.lemmaScores != nil {
		t.lemmaScores = g.Add(t.lemmaScores, g.Linear(other.lemma, g.Gather(states, &t.lemmaRows)))
	}
}

// Losses returns a loss of the given weight for each column.
func (t *Tagging) Losses(weight float32) []*nn.Value {
	var losses []*nn.Value
	for i, scores := range t.scores {
		losses = append(losses, t.graph.ClassLoss(scores, &t.gold[i], weight, nn.Smoothing))
		if t.columns[i].name == featsName && t.spec.Features.Len() > 0 {
			losses = append(losses, t.graph.Loss(t.graph.Linear(t.features, t.states), featureWeight*weight, t.spec.featureLoss(&t.gold[i])))
		}
	}
	if t.lemmaScores != nil {
		losses = append(losses, t.graph.ClassLoss(t.lemmaScores, &t.lemmaGold, weight/2, 0))
	}
	return losses
}

// eachWord calls visit with every word and its row.
func eachWord(sentences []*conllu.Sentence, visit func(row int, word *conllu.Word)) {
	row := 0
	for _, sentence := range sentences {
		row++
		for i := range sentence.Words {
			visit(row, &sentence.Words[i])
			row++
		}
	}
}

// LoadGold takes the answers that the losses need from the batch. Gaps are skipped.
func (t *Tagging) LoadGold(sentences []*conllu.Sentence) {
	for i, c := range t.columns {
		gold := t.gold[i][:0]
		eachWord(sentences, func(row int, word *conllu.Word) {
			for len(gold) <= row {
				gold = append(gold, data.Unknown)
			}
			if c.given(word) {
				gold[row] = c.values.ID(*c.field(word))
			}
		})
		t.gold[i] = gold
	}
	t.lemmaRows, t.lemmaGold = t.lemmaRows[:0], t.lemmaGold[:0]
	eachWord(sentences, func(row int, word *conllu.Word) {
		if class := t.spec.Lemmas.class(word); class != data.Unknown {
			t.lemmaRows, t.lemmaGold = append(t.lemmaRows, int32(row)), append(t.lemmaGold, class)
		}
	})
}

// Write sets the predicted columns of the batch's words. With keep, it fills only the gaps.
func (t *Tagging) Write(sentences []*conllu.Sentence, keep bool) {
	// FEATS goes before UPOS, whose presence says whether an empty FEATS was an answer.
	for i := len(t.columns) - 1; i >= 0; i-- {
		c, scores := t.columns[i], t.scores[i].Eval()
		eachWord(sentences, func(row int, word *conllu.Word) {
			if !keep || !c.given(word) {
				*c.field(word) = c.values.Item(kernel.ArgMax(scores.Row(row)))
			}
		})
	}
	if t.lemmaScores != nil {
		t.writeLemmas(sentences, keep)
	}
}

func (t *Tagging) writeLemmas(sentences []*conllu.Sentence, keep bool) {
	t.lemmaRows, t.unlisted = t.lemmaRows[:0], t.unlisted[:0]
	tagged := len(t.columns) > 0 && t.columns[0].name == "UPOS"
	eachWord(sentences, func(row int, word *conllu.Word) {
		if keep && word.Lemma != conllu.Gap {
			return
		}
		upos := conllu.Gap
		if tagged {
			upos = word.UPOS
		}
		t.entry = appendEntry(t.entry[:0], word.Form, upos)
		if id := t.spec.Lemmas.Entries.BytesID(t.entry); id != data.Unknown {
			word.Lemma = t.spec.Lemmas.Lemmas.Item(int(t.spec.Lemmas.Meanings[id]))
		} else {
			t.lemmaRows, t.unlisted = append(t.lemmaRows, int32(row)), append(t.unlisted, word)
		}
	})
	scores := t.lemmaScores.Eval()
	for i, word := range t.unlisted {
		word.Lemma = bestLemma(word.Form, t.scripts, scores.Row(i))
	}
}
