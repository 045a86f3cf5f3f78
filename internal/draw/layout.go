package draw

import (
	"cmp"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// The measures of an SVG drawing, in pixels. Those of text are generous, since the font is the viewer's.
const (
	margin      = 10
	formColumn  = 9
	smallColumn = 7
	wordGap     = 14
	// minPitch holds the common labels, so that two parses of a sentence put its words in the same places.
	minPitch     = 74
	labelPadding = 18
	levelHeight  = 21
	// wordsHeight is the room under the arcs, for a form and a tag.
	wordsHeight = 40

	maxFormWidth = 200
)

// A node is a word in an SVG drawing, with the arc that ends at it.
type node struct {
	form, tag, label cell
	x                int
	// head is the index of another node, the node's own for the root, or conllu.NoHead.
	head int
	// level is the arc's height above the words.
	level int
}

type arcLayout struct {
	nodes         []node
	width, height int
}

// layOutArcs takes any heads, whether or not they form a tree.
func layOutArcs(s *conllu.Sentence) *arcLayout {
	l := &arcLayout{nodes: make([]node, len(s.Words))}
	for i := range s.Words {
		word := &s.Words[i]
		l.nodes[i] = node{
			form: newCell(word.Form, maxFormWidth), tag: newCell(orNothing(word.UPOS), maxTagWidth),
			label: newCell(orNothing(word.Deprel), maxTagWidth), head: conllu.NoHead,
		}
		if word.Head == 0 {
			l.nodes[i].head = i
		} else if s.Word(word.Head) != nil && word.Head != i+1 {
			l.nodes[i].head = word.Head - 1
		}
	}
	l.placeWords()
	l.stackArcs()
	return l
}

// placeWords leaves room for each word, and for each label between the ends of its arc.
// A sentence that is mostly in a right-to-left script starts at the right.
func (l *arcLayout) placeWords() {
	edge, rightToLeft := margin, 0
	for i := range l.nodes {
		n := &l.nodes[i]
		half, labelRoom := max(n.form.width*formColumn, n.tag.width*smallColumn)/2, n.label.width*smallColumn+labelPadding
		if n.head == i {
			half = max(half, n.label.width*smallColumn/2)
		}
		half = max(half, (minPitch-wordGap)/2)
		n.x = max(n.x, edge+half)
		if n.head > i {
			l.nodes[n.head].x = max(l.nodes[n.head].x, n.x+labelRoom)
		} else if n.head >= 0 && n.head < i {
			n.x = max(n.x, l.nodes[n.head].x+labelRoom)
		}
		edge = n.x + half + wordGap
		if n.form.rightToLeft {
			rightToLeft++
		}
	}
	l.width = max(edge-wordGap, margin) + margin
	if 2*rightToLeft > len(l.nodes) {
		for i := range l.nodes {
			l.nodes[i].x = l.width - l.nodes[i].x
		}
	}
}

// stackArcs puts each arc just above the shorter ones that it overlaps, and the root's above them all.
func (l *arcLayout) stackArcs() {
	type span struct{ dependent, first, last int }
	spans := make([]span, 0, len(l.nodes))
	for i := range l.nodes {
		if head := l.nodes[i].head; head != conllu.NoHead && head != i {
			spans = append(spans, span{i, min(i, head), max(i, head)})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.last-a.first, b.last-b.first) })
	above := make([]int, len(l.nodes)) // the highest level between each word and the next
	top := 0
	for _, s := range spans {
		covered := above[s.first:s.last]
		level := slices.Max(covered) + 1
		for i := range covered {
			covered[i] = level
		}
		l.nodes[s.dependent].level, top = level, max(top, level)
	}
	for i := range l.nodes {
		if l.nodes[i].head == i {
			l.nodes[i].level = top + 1
		}
	}
	l.height = (top+2)*levelHeight + wordsHeight
}
