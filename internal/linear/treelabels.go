package linear

import (
	"cmp"
	"slices"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/transition"
)

// A treeLabeller labels a finished tree from its leaves up, and each word's dependents from the nearest out,
// so that an arc sees the labels that a transition-based parser would have given before it.
type treeLabeller struct {
	*labeller
	nodes []treeNode
	order []int
}

type treeNode struct {
	transition.Node
	depth int
	// outermost holds the last two dependents labelled on each side. The root's node, 0, stands for none.
	outermost [2][2]int
}

func (m *graphModel) newTreeLabeller(weights *table) *treeLabeller {
	return &treeLabeller{labeller: m.newLabeller(weights, m.spec.Labels.Others.Len())}
}

// label asks choose for the label of each word whose head is another word. Heads may have gaps, but no cycle.
func (l *treeLabeller) label(words sentence, tree []conllu.Word, choose func(word *conllu.Word, scores []float32) int) {
	l.arrange(tree)
	at := func(word int) *transition.Node { return &l.nodes[word].Node }
	for _, dependent := range l.order {
		head := tree[dependent-1].Head
		h, d := &l.nodes[head], &l.nodes[dependent]
		nodes := family{&h.Node, &d.Node, at(d.outermost[0][0]), at(d.outermost[0][1]), at(d.outermost[1][0]), at(h.outermost[0][0]), at(h.outermost[1][0])}
		d.Label = int32(choose(&tree[dependent-1], l.score(words, &nodes)))
		outermost, count, labels := &h.outermost[0], &h.LeftCount, &h.LeftLabels
		if dependent > head {
			outermost, count, labels = &h.outermost[1], &h.RightCount, &h.RightLabels
		}
		*outermost, *count, *labels = [2]int{dependent, outermost[0]}, *count+1, *labels|1<<(d.Label&63)
	}
}

// arrange makes a node for each word, and puts the words to label in order.
func (l *treeLabeller) arrange(tree []conllu.Word) {
	l.nodes, l.order = append(l.nodes[:0], treeNode{Node: transition.Node{Word: transition.None, Label: transition.None}}), l.order[:0]
	for i := range tree {
		node := treeNode{Node: transition.Node{Word: int32(i + 1), Label: transition.None}}
		for head := tree[i].Head; head > 0; head = tree[head-1].Head {
			node.depth++
		}
		if l.nodes = append(l.nodes, node); node.depth > 0 {
			l.order = append(l.order, i+1)
		}
	}
	length := func(word int) int { return max(word-tree[word-1].Head, tree[word-1].Head-word) }
	slices.SortFunc(l.order, func(a, b int) int { return cmp.Or(l.nodes[b].depth-l.nodes[a].depth, length(a)-length(b), a-b) })
}
