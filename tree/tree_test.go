package tree

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stemma/stemma/tree/treetest"
)

func TestCheckNamesTheWords(t *testing.T) {
	for _, c := range []struct {
		heads   []int
		fault   Fault
		message string
	}{
		{[]int{0, Gap}, MissingHead, "word 2 has no head"},
		{[]int{0, 3}, HeadOutOfRange, "the head of word 2 is outside the sentence"},
		{[]int{-2, 0}, HeadOutOfRange, "the head of word 1 is outside the sentence"},
		{[]int{0, 1, 0}, SeveralRoots, "more than one root: words 1 and 3"},
		{make([]int, 12), SeveralRoots, "more than one root: words 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 2 more"},
		{[]int{0, 2}, Cycle, "word 2 is its own head"},
		{[]int{4, 4, 2, 3}, Cycle, "words 2, 3 and 4 form a cycle"},
	} {
		var err *Error
		if !errors.As(Check(c.heads), &err) || err.Fault != c.fault || err.Error() != c.message {
			t.Errorf("Check(%v) = %v, want %s", c.heads, err, c.message)
		}
	}
}

func TestPartialTreesMatchEnumeration(t *testing.T) {
	for n := 1; n <= 5; n++ {
		projective := map[string]bool{} // has a key for each slice that can be completed
		for _, heads := range treetest.All(n) {
			for mask := range 1 << n {
				key := fmt.Sprint(treetest.WithGaps(heads, mask))
				projective[key] = projective[key] || !slices.Contains(slowNonProjective(heads), true)
			}
		}
		for heads := slices.Repeat([]int{Gap}, n); heads != nil; heads = nextSlice(heads) {
			wantProjective, valid := projective[fmt.Sprint(heads)]
			if err := CheckPartial(heads); (err == nil) != valid {
				t.Fatalf("CheckPartial(%v) = %v", heads, err)
			}
			if !valid {
				continue
			}
			full, lifted := Complete(heads), Lift(heads)
			if Check(full) != nil || IsProjective(heads) != wantProjective || !IsProjective(lifted) || slices.Equal(lifted, heads) != wantProjective {
				t.Fatalf("%v: completed to %v, lifted to %v; projective should be %v", heads, full, lifted, wantProjective)
			}
			for i, head := range heads {
				if head != Gap && full[i] != head || (head == Gap) != (lifted[i] == Gap) {
					t.Fatalf("%v: completed to %v, lifted to %v", heads, full, lifted)
				}
			}
		}
	}
}

func nextSlice(heads []int) []int {
	for i := range heads {
		if heads[i]++; heads[i] <= len(heads) {
			return heads
		}
		heads[i] = Gap
	}
	return nil
}

func slowNonProjective(heads []int) []bool {
	marks := make([]bool, len(heads))
	for i, head := range heads {
		for between := min(head, i+1) + 1; between < max(head, i+1); between++ {
			marks[i] = marks[i] || head != 0 && !slices.Contains(ancestry(heads, between), head)
		}
	}
	return marks
}

func slowLift(heads []int) []int {
	heads = slices.Clone(heads)
	length := func(i int) int { return max(heads[i]-i-1, i+1-heads[i]) }
	for {
		shortest := -1
		for i, marked := range slowNonProjective(heads) {
			if marked && (shortest < 0 || length(i) < length(shortest)) {
				shortest = i
			}
		}
		if shortest < 0 {
			return heads
		}
		heads[shortest] = heads[heads[shortest]-1]
	}
}

func TestProjectivityMatchesDefinition(t *testing.T) {
	random, trees := rand.New(rand.NewPCG(1, 2)), treetest.All(6)
	if len(trees) != 7776 {
		t.Fatalf("%d trees over 6 words, want 6^5", len(trees))
	}
	for range 300 {
		trees = append(trees, treetest.Random(random, 20))
	}
	for _, heads := range trees {
		if got, want := NonProjective(heads), slowNonProjective(heads); !slices.Equal(got, want) {
			t.Fatalf("NonProjective(%v) = %v, want %v", heads, got, want)
		}
		if got, want := Lift(heads), slowLift(heads); !slices.Equal(got, want) {
			t.Fatalf("Lift(%v) = %v, want %v", heads, got, want)
		}
	}
}

// hearing is "A hearing is scheduled on the issue today".
var hearing = []int{2, 3, 0, 3, 2, 7, 5, 4}

func TestWalks(t *testing.T) {
	for i, c := range [][2][]int{
		{Depths(hearing), {3, 2, 1, 2, 3, 5, 4, 3}},
		{Depths([]int{2, Gap, 0}), {2, 1, 1}},
		{Subtree(hearing, 2), {1, 2, 5, 6, 7}},
		{Path(hearing, 7, 8), {7, 5, 2, 3, 4, 8}},
		{Path(hearing, 2, 7), {2, 5, 7}},
		{Path(hearing, 7, 2), {7, 5, 2}},
		{Path(hearing, 4, 4), {4}},
		{Path([]int{2, Gap, 0}, 1, 3), nil},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
	if got, want := Children([]int{2, 0, 2, Gap}), [][]int{{2}, {}, {1, 3}, {}, {}}; !reflect.DeepEqual(got, want) {
		t.Errorf("Children = %v, want %v", got, want)
	}
}

func TestPseudoProjectiveRoundTrip(t *testing.T) {
	heads, labels := Encode(hearing, []int{1, 2, 0, 3, 4, 1, 5, 6})
	if !slices.Equal(heads, []int{2, 3, 0, 3, 3, 7, 5, 3}) || labels[4] != (Label{4, 2}) || labels[7] != (Label{6, 3}) || labels[0] != (Label{1, Gap}) {
		t.Fatalf("Encode = %v, %v", heads, labels)
	}
	if Decode(heads, labels); !slices.Equal(heads, hearing) {
		t.Errorf("Decode = %v, want %v", heads, hearing)
	}
}

func TestDecodeKeepsATreeWhateverTheLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		heads := treetest.Random(random, 1+random.IntN(15))
		root, labels := slices.Index(heads, 0), make([]Label, len(heads))
		for i := range labels {
			labels[i] = Label{random.IntN(3), random.IntN(4) - 1}
		}
		if Decode(heads, labels); Check(heads) != nil || heads[root] != 0 {
			t.Fatalf("Decode with %v = %v", labels, heads)
		}
	}
}

func TestLongTangledChain(t *testing.T) {
	const n = 5000
	heads, order := make([]int, n), rand.New(rand.NewPCG(5, 6)).Perm(n)
	for i := 1; i < n; i++ {
		heads[order[i]] = order[i-1] + 1
	}
	if depth, path := slices.Max(Depths(heads)), Path(heads, order[0]+1, order[n-1]+1); depth != n || len(path) != n {
		t.Errorf("depth %d and path of %d, want %d", depth, len(path), n)
	}
	lifted, labels := Encode(heads, order)
	if Check(lifted) != nil || !IsProjective(lifted) {
		t.Error("the lifted tree is not a projective tree")
	}
	if Decode(lifted, labels); Check(lifted) != nil {
		t.Error(Check(lifted))
	}
}
