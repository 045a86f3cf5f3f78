package draw

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/tree"
)

const (
	// maxLanes bounds the width of a tree, so that its size stays in proportion to its words.
	maxLanes = 24
	// maxTagWidth is the most columns that a label or a tag takes.
	maxTagWidth = 32
)

// A trunk is the vertical line that joins a head to its dependents.
type trunk struct {
	// lane counts outwards from the words, from 1. It is 0 if there is no line.
	lane int
	// first and last are the IDs of the words at its ends.
	first, last int
}

// A treeLayout places the trunks. Its slices are indexed by word ID.
type treeLayout struct {
	trunks []trunk
	// taken has a bit for each lane in which a trunk passes the word.
	taken []uint32
	lanes int
}

// layOutTree gives each head the innermost free lane outside those of its dependents.
func layOutTree(heads []int) *treeLayout {
	children, depths := tree.Children(heads), tree.Depths(heads)
	l := &treeLayout{trunks: make([]trunk, len(children)), taken: make([]uint32, len(children))}
	var parents []int
	for id := 1; id < len(children); id++ {
		if len(children[id]) > 0 {
			parents = append(parents, id)
		}
	}
	slices.SortStableFunc(parents, func(a, b int) int { return cmp.Compare(depths[b-1], depths[a-1]) })
	for _, id := range parents {
		dependents := children[id]
		t := trunk{first: min(id, dependents[0]), last: max(id, dependents[len(dependents)-1])}
		var blocked uint32
		for _, dependent := range dependents {
			blocked |= 2<<l.trunks[dependent].lane - 1
		}
		for _, lanes := range l.taken[t.first : t.last+1] {
			blocked |= lanes
		}
		if t.lane = bits.TrailingZeros32(^blocked); t.lane > maxLanes {
			continue
		}
		for row := t.first; row <= t.last; row++ {
			l.taken[row] |= 1 << t.lane
		}
		l.trunks[id], l.lanes = t, max(l.lanes, t.lane)
	}
	return l
}

// A branch has a line to its right, and a junction has one on both sides.
var (
	branches  = [3]string{"╭", "├", "╰"}
	junctions = [3]string{"┬", "┼", "┴"}
)

// joint picks the piece of a trunk for a word at its top, in its middle or at its bottom.
func (t trunk) joint(id int, pieces [3]string) string {
	switch id {
	case t.first:
		return pieces[0]
	case t.last:
		return pieces[2]
	}
	return pieces[1]
}

// appendArcs appends the lines in a word's row. A line that only crosses another passes behind it.
func (l *treeLayout) appendArcs(dst []byte, id, head int) []byte {
	own, from := l.trunks[id], l.trunks[max(head, 0)]
	if head == 0 {
		from.lane = l.lanes + 1
	}
	for lane := l.lanes + 1; lane > 0; lane-- {
		line := " "
		if lane <= max(from.lane, own.lane) {
			line = "─"
		}
		piece := line
		switch {
		case lane == from.lane && head > 0:
			piece = from.joint(id, branches)
		case lane == own.lane && from.lane == 0:
			piece = own.joint(id, branches)
		case lane == own.lane:
			piece = own.joint(id, junctions)
		case l.taken[id]&(1<<lane) != 0:
			piece = "│"
		}
		if lane == own.lane+1 && from.lane > 0 {
			line = "▸"
		}
		dst = append(append(dst, piece...), line...)
	}
	return dst
}

// AppendTree appends a drawing for a terminal, with a row for each word: its arcs, ID, label,
// UPOS and form. Heads may be gaps; those that are given must fit a tree.
func AppendTree(dst []byte, s *conllu.Sentence) ([]byte, error) {
	if err := s.CheckTree(); err != nil {
		return dst, err
	}
	layout := layOutTree(s.Heads())
	labels, tags := make([]cell, len(s.Words)), make([]cell, len(s.Words))
	for i := range s.Words {
		word := &s.Words[i]
		label := word.Deprel
		if word.Head > 0 && layout.trunks[word.Head].lane == 0 {
			label = newCell(label, maxTagWidth-len(" of 5000")).text + " of " + strconv.Itoa(word.Head)
		}
		labels[i], tags[i] = newCell(label, maxTagWidth), newCell(word.UPOS, maxTagWidth)
	}
	idWidth, labelWidth, tagWidth := digits(len(s.Words)), widest(labels), widest(tags)
	dst = appendHeading(dst, s)
	for i := range s.Words {
		dst = appendNumber(layout.appendArcs(dst, i+1, s.Words[i].Head), i+1, idWidth+1)
		dst = labels[i].appendPadded(append(dst, "  "...), labelWidth+2)
		// The form comes last, so that nothing moves where a terminal measures it otherwise.
		dst = append(append(tags[i].appendPadded(dst, tagWidth+2), textio.Printable(s.Words[i].Form)...), '\n')
	}
	return append(dst, '\n'), nil
}

func digits(number int) int {
	count := 1
	for ; number >= 10; number /= 10 {
		count++
	}
	return count
}

// appendNumber sets a number flush right.
func appendNumber(dst []byte, number, width int) []byte {
	return strconv.AppendInt(appendSpaces(dst, width-digits(number)), int64(number), 10)
}
