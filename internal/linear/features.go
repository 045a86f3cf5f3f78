package linear

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
)

// The attributes of a position. A token has the first few.
const (
	form = iota
	lemma
	suffix
	coarseTag
	fineTag
	morphology
	relation
	distance
	leftCount
	rightCount
	leftRelations
	rightRelations
)

var attributeNames = []string{"w", "m", "x", "p", "t", "f", "l", "d", "nl", "nr", "ll", "lr"}

const (
	maxAtoms     = 4
	maxTemplates = 512
	// A view has this many positions, each with room for this many attributes.
	viewSide = 16
)

// A view holds the attributes of the words that a table of templates can see. Any byte is an index into it.
type view [viewSide * viewSide]uint32

func (v *view) setToken(position int, t *token) { *(*token)(v[position*viewSide:]) = *t }

func (v *view) set(position, attribute int, value uint32) { v[position*viewSide+attribute] = value }

// setNode shows a word with the arcs that it has so far.
func (v *view) setNode(position int, words sentence, n *transition.Node) {
	at := (*[viewSide]uint32)(v[position*viewSide:])
	*(*token)(at[:]) = *words.at(int(n.Word))
	at[relation], at[leftCount], at[rightCount] = uint32(n.Label), uint32(n.LeftCount), uint32(n.RightCount)
	at[leftRelations], at[rightRelations] = fold(n.LeftLabels), fold(n.RightLabels)
}

// golden is 2⁶⁴ over the golden ratio, whose multiples are evenly spread.
const golden = 0x9e3779b97f4a7c15

func fold(set uint64) uint32 { return uint32(set * golden >> 32) }

// lengthClasses is the number of values that lengthClass has.
const lengthClasses = 10

// lengthClass tells short arcs apart exactly, and long ones roughly.
func lengthClass(from, to int) uint32 {
	const classes = "0012345566677777888888888"
	if length := max(from-to, to-from); length < len(classes) {
		return uint32(classes[length] - '0')
	}
	return lengthClasses - 1
}

// A template hashes its atoms as the top half of offset + Σ factor·atom, with constants drawn from its own text.
// Model files depend on this, so it must never change.
type template struct {
	offset  uint64
	factors [maxAtoms]uint64
	atoms   [maxAtoms]uint8
}

type templates []template

// compile reads a table of templates over the named positions. Faults go to p.Require.
func compile(p *nn.Params, table string, positions []string) (compiled templates) {
	for text := range strings.FieldsSeq(table) {
		t, ok := compileOne(text, positions)
		if !p.Require(ok && len(compiled) < maxTemplates, "template "+strconv.Quote(text)) {
			return nil
		}
		compiled = append(compiled, t)
	}
	return compiled
}

func compileOne(text string, positions []string) (t template, ok bool) {
	t.offset = xxhash.Sum64String(text)
	for i, atom := range strings.SplitN(text, "&", maxAtoms) {
		positionName, attributeName, _ := strings.Cut(atom, ".")
		position, attribute := slices.Index(positions, positionName), slices.Index(attributeNames, attributeName)
		if position < 0 || attribute < 0 {
			return t, false
		}
		t.atoms[i], t.factors[i] = uint8(position*viewSide+attribute), xxhash.Sum64String(text+" "+strconv.Itoa(i))
	}
	return t, true
}

// A feature is a template filled in and hashed. It says where in the table its weights are.
type feature = uint32

// appendFeatures fills in each template. Another salt gives the same atoms other weights.
func (ts templates) appendFeatures(features []feature, v *view, salt uint64) []feature {
	start := len(features)
	features = slices.Grow(features, len(ts))[:start+len(ts)]
	added := features[start:][:len(ts)]
	for i := range ts {
		t := &ts[i]
		added[i] = feature((t.offset + salt +
			t.factors[0]*uint64(v[t.atoms[0]]) + t.factors[1]*uint64(v[t.atoms[1]]) +
			t.factors[2]*uint64(v[t.atoms[2]]) + t.factors[3]*uint64(v[t.atoms[3]])) >> 32)
	}
	return features
}
