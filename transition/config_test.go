package transition

import (
	"fmt"
	"slices"
	"testing"
)

// slowNode works out from the arcs what a node should say.
func slowNode(word int32, heads, labels []int) (want Node, left, right []int32) {
	want = Node{Word: word, Head: int32(heads[word-1]), Label: int32(labels[word-1])}
	for i, head := range heads {
		if child := int32(i + 1); head == int(word) && child < word {
			left, want.LeftLabels = append(left, child), want.LeftLabels|1<<labels[i]
		} else if head == int(word) {
			right, want.RightLabels = append(right, child), want.RightLabels|1<<labels[i]
		}
	}
	want.LeftCount, want.RightCount = int32(len(left)), int32(len(right))
	slices.Reverse(right)
	return want, append(left, None, None), append(right, None, None)
}

func requireNode(t *testing.T, c *Config, n *Node, heads, labels []int) {
	if n.Word <= 0 {
		return
	}
	got := *n
	got.next, got.left, got.right = absent, [2]ref{}, [2]ref{}
	want, left, right := slowNode(n.Word, heads, labels)
	if got != want {
		t.Fatalf("with arcs %v: node %+v, want %+v", heads, got, want)
	}
	for i := range 2 {
		if c.LeftChild(n, i).Word != left[i] || c.RightChild(n, i).Word != right[i] {
			t.Fatalf("with arcs %v: wrong children of %d", heads, n.Word)
		}
		requireNode(t, c, c.LeftChild(n, i), heads, labels)
		requireNode(t, c, c.RightChild(n, i), heads, labels)
	}
}

func TestNodesAgreeWithArcs(t *testing.T) {
	const n = 20
	forEachSystem(t, func(t *testing.T, s System) {
		w := s.NewWalker()
		for seed := range uint64(50) {
			for c := range w.Replay(0, n, w.Parse(scorerOf(s, hashed(seed)), []int{n}, 2)[0].AppendMoves(nil)) {
				heads, labels := arcsOf(*c, n)
				for _, node := range []*Node{c.Stack(0), c.Stack(1), c.Buffer(0), c.Buffer(1)} {
					requireNode(t, c, node, heads, labels)
					if got := c.Head(node).Word; got != node.Head {
						t.Fatalf("Head of %+v is %d", node, got)
					}
				}
			}
		}
	})
}

func TestAddingLabelsAppendsMoves(t *testing.T) {
	small, large := System{ArcHybrid, 3, 1}, System{ArcHybrid, 5, 1}
	var got []string
	for m := range Move(small.Moves()) {
		got = append(got, fmt.Sprint(small.Describe(m)))
		if grown := fmt.Sprint(large.Describe(m)); grown != got[m] {
			t.Errorf("move %d was %s and is %s", m, got[m], grown)
		}
	}
	if want := "[SHIFT -1 REDUCE -1 SWAP -1 ROOT 1 LEFT-ARC 0 RIGHT-ARC 0 LEFT-ARC 2 RIGHT-ARC 2]"; fmt.Sprint(got) != want {
		t.Errorf("moves %v, want %s", got, want)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, s := range []System{{ArcSwap + 1, 3, 0}, {ArcSwap, 1, 0}, {ArcSwap, 3, 3}, {ArcSwap, 3, -1}} {
		if _, err := NewSystem(s.kind, s.labels, s.rootLabel); err == nil {
			t.Errorf("NewSystem accepts %#v", s)
		}
	}
	if kind, err := ParseKind("arc-eager"); kind != ArcEager || err != nil {
		t.Errorf("ParseKind = %v, %v", kind, err)
	}
	if _, err := ParseKind("eager"); err == nil {
		t.Error("ParseKind accepts an unknown name")
	}
	for _, heads := range [][]int{{2, 1}, {0}} {
		if _, err := (System{ArcSwap, 3, 0}).NewGold(heads, []int{1, 1}); err == nil {
			t.Errorf("NewGold accepts %v", heads)
		}
	}
}

func ExampleWalker_Replay() {
	system, _ := NewSystem(ArcSwap, 2, 0)
	gold, _ := system.NewGold([]int{3, 0, 2}, []int{1, 0, 1})
	for c, move := range system.NewWalker().Replay(0, gold.Words(), system.OracleMoves(gold)) {
		action, _ := system.Describe(move)
		fmt.Println(c.AppendStack(nil), c.AppendBuffer(nil), action)
	}
	// Output:
	// [0] [1 2 3] SHIFT
	// [0 1] [2 3] SWAP
	// [0] [2 1 3] SHIFT
	// [0 2] [1 3] SHIFT
	// [0 2 1] [3] LEFT-ARC
	// [0 2] [3] SHIFT
	// [0 2 3] [] RIGHT-ARC
	// [0 2] [] ROOT
}
