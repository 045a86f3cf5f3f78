package transition

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/testenv"
	"github.com/stemma/stemma/tree"
	"github.com/stemma/stemma/tree/treetest"
)

// An exhaustive search is the slow twin of the dynamic oracles.
type exhaustive struct {
	heads, labels []int
	best          map[[3]int]int
}

// state holds all that the future of a projective system depends on.
func state(c *Config) (key [3]int) {
	for n := c.Stack(0); n.Word > 0; n = &c.arena.nodes[n.next] {
		key[0] |= 1 << n.Word
		key[1] |= oneIf(n.Head != None) << n.Word
	}
	key[2] = int(c.Buffer(0).Word)
	return key
}

// after returns the most right arcs that can be built from c on, starting with m.
func (e *exhaustive) after(c Config, m Move) int {
	c.apply(m)
	made := c.arena.steps[c.last]
	_, label := c.arena.system.Describe(m)
	i := made.dependent - 1
	gain := oneIf(i >= 0 && e.heads[i] == int(made.head) && (e.labels[i] == label || e.labels[i] == None))
	best, known := e.best[state(&c)]
	if !known {
		for next := range c.Legal().All() {
			best = max(best, e.after(c, next))
		}
		e.best[state(&c)] = best
	}
	return gain + best
}

func (e *exhaustive) cheapest(c Config) (moves []Move) {
	best := -1
	for m := range c.Legal().All() {
		arcs := e.after(c, m)
		if arcs > best {
			best, moves = arcs, nil
		}
		if arcs == best {
			moves = append(moves, m)
		}
	}
	return moves
}

// explore visits the configurations that the moves chosen by visit lead to.
func explore(s System, gold *Gold, visit func(c Config, cheapest MoveSet) MoveSet) {
	var (
		a    arena
		o    oracle
		f    forecast
		walk func(Config, oracle)
	)
	walk = func(c Config, o oracle) {
		for m := range visit(c, o.cheapest(&c, c.Legal(), &f)).All() {
			next, follower := c, o
			follower.words = slices.Clone(o.words)
			follower.advance(&next, m.action())
			next.apply(m)
			walk(next, follower)
		}
	}
	a.reset(s)
	o.reset(gold)
	walk(a.start(0, gold.Words()), o)
}

func TestDynamicOraclesMatchExhaustiveSearch(t *testing.T) {
	for kind := ArcStandard; kind < ArcSwap; kind++ {
		s := System{kind, 3, testRoot}
		cases := buildable(s, 6)
		for n := 1; n <= 5; n++ {
			for _, heads := range buildable(s, n) {
				for mask := range 1 << n {
					cases = append(cases, treetest.WithGaps(heads, mask))
				}
			}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 60 {
			heads, _ := arcsOf(s.NewWalker().Parse(scorerOf(s, hashed(uint64(i))), []int{8}, 1)[0], 8)
			cases = append(cases, treetest.WithGaps(heads, i%2*random.Int()&random.Int()))
		}
		for _, heads := range cases {
			labels := labelsFor(heads)
			for i := range labels {
				if labels[i] >= s.labels {
					labels[i] = None
				}
			}
			search, seen := exhaustive{heads, labels, map[[3]int]int{}}, map[[3]int]bool{}
			explore(s, mustGold(t, s, heads, labels), func(c Config, cheapest MoveSet) MoveSet {
				if seen[state(&c)] {
					return MoveSet{}
				}
				seen[state(&c)] = true
				if got, want := slices.Collect(cheapest.All()), search.cheapest(c); !slices.Equal(got, want) {
					t.Fatalf("%v, tree %v, after %v: cheapest %v, want %v", kind, heads, c.AppendMoves(nil), got, want)
				}
				return c.Legal()
			})
		}
	}
}

func TestEveryPathOfCheapestMovesBuildsTheTree(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		for _, heads := range buildable(s, 6) {
			labels := labelsFor(heads)
			explore(s, mustGold(t, s, heads, labels), func(c Config, cheapest MoveSet) MoveSet {
				if cheapest.Len() == 0 {
					requireTree(t, c, heads, labels)
				}
				return cheapest
			})
		}
	})
}

func requireTree(t *testing.T, c Config, heads, labels []int) {
	t.Helper()
	if gotHeads, gotLabels := arcsOf(c, len(heads)); !slices.Equal(gotHeads, heads) || !slices.Equal(gotLabels, labels) {
		t.Fatalf("built %v %v, want %v %v", gotHeads, gotLabels, heads, labels)
	}
}

// requireRebuilt checks that the static oracle builds the tree, lifted if it must be.
func requireRebuilt(t *testing.T, w *Walker, heads, labels []int) {
	t.Helper()
	moves := 0
	final := w.RollIn(nil, []*Gold{mustGold(t, w.system, heads, labels)}, Policy{}, func(v *Visit) {
		moves++
		if v.Cheapest.Len() != 1 || !v.Legal.Has(v.Cheapest.first()) {
			t.Fatalf("tree %v: the oracle offers %v of %v", heads, v.Cheapest, v.Legal)
		}
	})
	if w.system.kind != ArcSwap {
		heads = tree.Lift(heads)
	}
	requireTree(t, final[0], heads, labels)
	if tree.IsProjective(heads) && moves != 2*len(heads) {
		t.Fatalf("tree %v took %d moves", heads, moves)
	}
}

func TestStaticOraclesRebuildSmallTrees(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		w := s.NewWalker()
		for n := 1; n <= 6; n++ {
			for _, heads := range treetest.All(n) {
				requireRebuilt(t, w, heads, labelsFor(heads))
			}
		}
	})
}

func TestStaticOraclesKeepTheGivenArcsOfPartialTrees(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		w := s.NewWalker()
		for _, full := range buildable(s, 5) {
			for mask := range 1 << 5 {
				heads := treetest.WithGaps(full, mask)
				gold := mustGold(t, s, heads, labelsFor(heads))
				moves := s.OracleMoves(gold)
				final := w.RollIn(nil, []*Gold{gold}, Policy{}, func(v *Visit) {
					if !v.Cheapest.Has(moves[0]) {
						t.Fatalf("tree %v: static move %d is not among %v", heads, moves[0], v.Cheapest)
					}
					moves = moves[1:]
				})
				if got, _ := arcsOf(final[0], 5); !slices.Equal(treetest.WithGaps(got, mask), heads) {
					t.Fatalf("built %v from %v", got, heads)
				}
			}
		}
	})
}

func TestTreeThatNeedsTooManySwapsIsLifted(t *testing.T) {
	s := System{ArcSwap, testLabels, testRoot}
	heads := treetest.Random(rand.New(rand.NewPCG(1, 2)), 1000)
	final := s.NewWalker().RollIn(nil, []*Gold{mustGold(t, s, heads, labelsFor(heads))}, Policy{}, func(*Visit) {})
	requireTree(t, final[0], tree.Lift(heads), labelsFor(heads))
}

// A treebank holds trees whose labels are numbered with the root's as 0.
type treebank struct {
	heads, labels [][]int
	labelCount    int
}

func readTreebank(t testing.TB, name string) (bank treebank) {
	file, err := os.Open(testenv.Shared(t, fmt.Sprintf("ud/%s-ud-train.conllu", name)))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	numbers := map[string]int{"root": 0}
	for reader := conllu.NewReader(file, name); ; {
		sentence, err := reader.Read()
		if errors.Is(err, io.EOF) {
			bank.labelCount = len(numbers)
			return bank
		} else if err != nil {
			t.Fatal(err)
		}
		var heads, labels []int
		for _, word := range sentence.Words {
			if _, known := numbers[word.Deprel]; !known {
				numbers[word.Deprel] = len(numbers)
			}
			heads, labels = append(heads, word.Head), append(labels, numbers[word.Deprel])
		}
		bank.heads, bank.labels = append(bank.heads, heads), append(bank.labels, labels)
	}
}

func TestStaticOraclesRebuildTreebanks(t *testing.T) {
	for _, name := range []string{"en_ewt", "fr_sequoia", "la_perseus", "tr_imst", "vi_vtb", "wo_wtb"} {
		bank := readTreebank(t, name)
		for kind := ArcStandard; kind <= ArcSwap; kind++ {
			w := System{kind, bank.labelCount, 0}.NewWalker()
			for i, heads := range bank.heads {
				requireRebuilt(t, w, heads, bank.labels[i])
			}
		}
	}
}
