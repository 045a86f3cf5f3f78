package eval

import (
	"slices"
	"strings"
)

// The classes of relations and the features that the CoNLL 2018 shared task fixed.
var (
	contentRelations = strings.Fields(`acl advcl advmod amod appos ccomp compound conj csubj dep discourse
		dislocated expl fixed flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis
		reparandum root vocative xcomp`)
	functionalRelations = strings.Fields(`aux case cc clf cop det mark`)
	universalFeatures   = strings.Fields(`Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender
		Mood NumType Number Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice`)
)

// A relation is a label without its subtype. There is one for each name, so pointers can be compared.
type relation struct {
	Group
	content, functional bool
}

type relations map[string]*relation

func (r relations) find(label string) *relation {
	name, _, _ := strings.Cut(label, ":")
	found := r[name]
	if found == nil {
		name = strings.Clone(name) // or it would keep its whole sentence in memory
		found = &relation{Group{Name: name}, slices.Contains(contentRelations, name), slices.Contains(functionalRelations, name)}
		r[name] = found
	}
	return found
}

// sameFeatures compares the universal features of two FEATS columns, in any order.
func sameFeatures(a, b string) bool {
	if a == b {
		return true
	}
	var roomA, roomB [16]string
	return slices.Equal(sortedUniversalFeatures(roomA[:0], a), sortedUniversalFeatures(roomB[:0], b))
}

func sortedUniversalFeatures(features []string, column string) []string {
	for feature := range strings.SplitSeq(column, "|") {
		if name, _, _ := strings.Cut(feature, "="); slices.Contains(universalFeatures, name) {
			features = append(features, feature)
		}
	}
	slices.Sort(features)
	return features
}
