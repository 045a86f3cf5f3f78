package parsing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
	"github.com/stemma/stemma/tree"
)

// Transitions is the part of a spec that all transition-based parsers share.
type Transitions struct {
	// System is the name of a transition.Kind.
	System           string      `msgpack:"system"`
	PseudoProjective bool        `msgpack:"pseudo_projective"`
	Labels           data.Labels `msgpack:"labels"`
	// Classes are the labels that the system numbers, the root's first. Fine-tuning only appends to them.
	Classes []Class `msgpack:"classes"`
}

// A Class is a tree.Label whose two labels are indexes into Labels.All.
type Class struct {
	Own  int `msgpack:"own"`
	Head int `msgpack:"head"`
}

const (
	rootLabel = 0
	// maxLifts bounds the classes that record a lift. Rarer lifts go unrecorded.
	maxLifts = 1000
)

func plainClass(label int) Class { return Class{label, tree.Gap} }

// Extend adds the sentences' labels, and returns notes on the trees that are not learned as they are.
// tagged says that the model also learns to tag.
func (t *Transitions) Extend(sentences []*conllu.Sentence, tagged bool) (notes []string, err error) {
	if err := t.Labels.Extend(sentences); err != nil {
		return nil, err
	}
	known := t.classNumbers()
	for label := range 1 + t.Labels.Others.Len() {
		if _, ok := known[plainClass(label)]; !ok {
			t.Classes = append(t.Classes, plainClass(label))
		}
	}
	if t.PseudoProjective {
		t.addLifts(sentences, known)
	}
	return t.notes(sentences, tagged), nil
}

func (t *Transitions) addLifts(sentences []*conllu.Sentence, known map[Class]int) {
	counts := map[Class]int{}
	for _, sentence := range sentences {
		_, labels := t.encode(sentence)
		for _, label := range labels {
			if _, ok := known[Class(label)]; !ok && label.Head != tree.Gap {
				counts[Class(label)]++
			}
		}
	}
	lifts := slices.SortedFunc(maps.Keys(counts), func(a, b Class) int { return cmp.Or(counts[b]-counts[a], a.Own-b.Own, a.Head-b.Head) })
	room := maxLifts + 1 + t.Labels.Others.Len() - len(t.Classes)
	t.Classes = append(t.Classes, lifts[:min(len(lifts), max(0, room))]...)
}

func (t *Transitions) notes(sentences []*conllu.Sentence, tagged bool) (notes []string) {
	var crossing, partial, bare int
	for _, sentence := range sentences {
		heads := sentence.Heads()
		if !hasArcs(sentence) {
			bare++
		} else if slices.Contains(heads, conllu.NoHead) {
			partial++
		}
		if !tree.IsProjective(heads) {
			crossing++
		}
	}
	note := func(count int, what string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%d of %d training sentences %s", count, len(sentences), what))
		}
	}
	switch {
	case t.PseudoProjective:
		note(crossing, "are not projective: their crossing arcs were lifted, and the labels record the lifts")
	case t.System != transition.ArcSwap.String():
		note(crossing, "are not projective: their crossing arcs were lifted (--pseudo-projective or --system swap would learn them)")
	}
	note(partial, "are partly annotated: the parser learns from the arcs that they have")
	if tagged {
		note(bare, "have no arcs, and train only the tagger")
	} else {
		note(bare, "have no arcs, and so nothing to teach a parser that does not tag")
	}
	return notes
}

func hasArcs(sentence *conllu.Sentence) bool { return data.HasArcs([]*conllu.Sentence{sentence}) }

func (t *Transitions) classNumbers() map[Class]int {
	numbers := make(map[Class]int, len(t.Classes))
	for number, class := range t.Classes {
		numbers[class] = number
	}
	return numbers
}

// encode returns a sentence's heads and labels, with the lifts made and recorded if the parser is pseudo-projective.
func (t *Transitions) encode(sentence *conllu.Sentence) ([]int, []tree.Label) {
	labels, plain := make([]int, len(sentence.Words)), make([]tree.Label, len(sentence.Words))
	for i := range sentence.Words {
		word := &sentence.Words[i]
		if word.Head == 0 {
			labels[i] = rootLabel
		} else if id := t.Labels.Others.ID(word.Deprel); id != data.Unknown {
			labels[i] = 1 + int(id)
		} else {
			labels[i] = tree.Gap
		}
		plain[i] = tree.Label(plainClass(labels[i]))
	}
	if t.PseudoProjective {
		return tree.Encode(sentence.Heads(), labels)
	}
	return sentence.Heads(), plain
}

// Build returns the transition system. The spec may come from a damaged file: faults go to p.Require.
func (t *Transitions) Build(p *nn.Params) transition.System {
	kind, err := transition.ParseKind(t.System)
	p.Require(err == nil, "system")
	p.Require(t.Labels.Valid() && t.validClasses(), "labels")
	system, err := transition.NewSystem(kind, len(t.Classes), rootLabel)
	p.Require(err == nil, "labels")
	return system
}

func (t *Transitions) validClasses() bool {
	last := t.Labels.Others.Len()
	stray := func(c Class) bool { return c.Own <= rootLabel || c.Own > last || c.Head < tree.Gap || c.Head > last }
	return len(t.Classes) > last && len(t.Classes) <= 1+last+maxLifts &&
		t.Classes[0] == plainClass(rootLabel) && !slices.ContainsFunc(t.Classes[1:], stray)
}
