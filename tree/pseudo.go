package tree

import "slices"

// A Label is a pseudo-projective label in the Head scheme of Nivre and Nilsson
// (2005). A parser numbers the distinct ones and learns them as plain labels.
type Label struct {
	// Own is the word's label, or Gap.
	Own int
	// Head is the label of the word's true head if its arc was lifted, else Gap.
	Head int
}

// Encode lifts a tree as Lift does, and records the lifts in its labels.
// A lift goes unrecorded where either label is a gap.
func Encode(heads, labels []int) ([]int, []Label) {
	lifted, encoded := Lift(heads), make([]Label, len(heads))
	for i, head := range heads {
		encoded[i] = Label{labels[i], Gap}
		if lifted[i] != head && labels[i] != Gap {
			encoded[i].Head = labels[head-1]
		}
	}
	return lifted, encoded
}

// Decode undoes the lifts that labels record, in place; each word's plain label
// is its Own. A lifted word goes to the first word below its head, breadth first,
// that has the recorded label, and stays if there is none. Whatever the labels,
// a tree remains a tree with the same root word.
func Decode(heads []int, labels []Label) {
	if !slices.ContainsFunc(labels, func(l Label) bool { return l.Head != Gap }) {
		return
	}
	children := Children(heads)
	var queue []int
	for _, word := range appendSubtree(nil, children, 0)[1:] {
		head, wanted := heads[word-1], labels[word-1].Head
		if wanted == Gap {
			continue
		}
		// Detached, the word cannot find a head among its own descendants.
		at := slices.Index(children[head], word)
		children[head] = slices.Delete(children[head], at, at+1)
		queue = appendSubtree(queue[:0], children, head)
		if i := slices.IndexFunc(queue[1:], func(w int) bool { return labels[w-1].Own == wanted }); i >= 0 {
			head = queue[1+i]
		}
		at, _ = slices.BinarySearch(children[head], word)
		heads[word-1], children[head] = head, slices.Insert(children[head], at, word)
	}
}
