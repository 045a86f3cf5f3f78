package parsing

import (
	"slices"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/transition"
	"github.com/stemma/stemma/tree"
)

// A MoveDecoder finds trees for the transition-based parsers. It serves one goroutine.
type MoveDecoder struct {
	spec   *Transitions
	system transition.System
	walker *transition.Walker
	names  []string

	lengths, heads, classes []int
	labels                  []tree.Label
	moves                   []transition.Move
}

// NewDecoder returns a decoder for the system that Build returned.
func (t *Transitions) NewDecoder(system transition.System) *MoveDecoder {
	return &MoveDecoder{spec: t, system: system, walker: system.NewWalker(), names: t.Labels.All()}
}

// Decode gives each sentence the tree that the scorer's moves build, with a beam of options.Beam.
// The scorer sees configurations whose Sentence is an index into sentences.
func (d *MoveDecoder) Decode(sentences []*conllu.Sentence, scorer transition.Scorer, options Options) {
	d.lengths = d.lengths[:0]
	for _, sentence := range sentences {
		d.lengths = append(d.lengths, len(sentence.Words))
	}
	finals := d.walker.Parse(scorer, d.lengths, options.Beam)
	for s, sentence := range sentences {
		d.writeArcs(sentence.Words, &finals[s])
		if sentence.Derivation = nil; options.Trace {
			sentence.Derivation = d.derivation(&finals[s])
		}
	}
}

func (d *MoveDecoder) writeArcs(words []conllu.Word, final *transition.Config) {
	n := len(words)
	d.heads, d.classes, d.labels = slices.Grow(d.heads[:0], n)[:n], slices.Grow(d.classes[:0], n)[:n], d.labels[:0]
	final.Arcs(d.heads, d.classes)
	for _, class := range d.classes {
		d.labels = append(d.labels, tree.Label(d.spec.Classes[class]))
	}
	if d.spec.PseudoProjective {
		tree.Decode(d.heads, d.labels)
	}
	for i := range words {
		words[i].Head, words[i].Deprel = d.heads[i], d.names[d.labels[i].Own]
	}
}

// derivation returns the moves as they were made, so before any lift is undone.
func (d *MoveDecoder) derivation(final *transition.Config) *conllu.Derivation {
	d.moves = final.AppendMoves(d.moves[:0])
	moves := make([]conllu.Move, len(d.moves))
	for i, move := range d.moves {
		action, class := d.system.Describe(move)
		if moves[i].Action = int(action); class != transition.None {
			moves[i].Label = d.names[d.spec.Classes[class].Own]
		}
	}
	return &conllu.Derivation{System: d.spec.System, Moves: moves}
}
