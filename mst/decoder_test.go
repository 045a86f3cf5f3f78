package mst

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stemma/stemma/tree"
	"github.com/stemma/stemma/tree/treetest"
)

var decoders = []struct {
	name       string
	decode     func(*Decoder, []float32, []int)
	projective bool
}{
	{"ChuLiuEdmonds", (*Decoder).ChuLiuEdmonds, false},
	{"Eisner", (*Decoder).Eisner, true},
}

var forbid = float32(math.Inf(-1))

func matrix(n int, draw func() float32) []float32 {
	scores := make([]float32, (n+1)*(n+1))
	for i := range scores {
		scores[i] = draw()
	}
	return scores
}

func normalMatrix(n int) []float32 {
	random := rand.New(rand.NewPCG(1, 2))
	return matrix(n, func() float32 { return float32(random.NormFloat64()) })
}

func measure(scores []float32, heads []int) (forbidden int, sum float64) {
	for i, head := range heads {
		if score := scores[(i+1)*(len(heads)+1)+head]; score == forbid {
			forbidden++
		} else {
			sum += float64(score)
		}
	}
	return forbidden, sum
}

func TestDecodersMatchEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var d Decoder
	for _, decoder := range decoders {
		for n := 1; n <= 6; n++ {
			trees := treetest.All(n)
			if decoder.projective {
				trees = slices.DeleteFunc(trees, func(heads []int) bool { return !tree.IsProjective(heads) })
			}
			for trial := range 300 {
				// Whole numbers times a power of two add up exactly; few values make ties.
				values, scale := []int{3, 1000}[trial%2], []float32{1, 0x1p-100, 0x1p100}[trial%3]
				scores := matrix(n, func() float32 {
					if random.IntN(5) < trial%5 {
						return forbid
					}
					return float32(random.IntN(values)-values/2) * scale
				})
				for i := 0; i <= n; i++ {
					scores[i], scores[i*(n+2)] = math.MaxFloat32, math.MaxFloat32
				}
				fewest, best := n+1, 0.0
				for _, heads := range trees {
					if forbidden, sum := measure(scores, heads); forbidden < fewest || forbidden == fewest && sum > best {
						fewest, best = forbidden, sum
					}
				}
				heads, before := make([]int, n), slices.Clone(scores)
				decoder.decode(&d, scores, heads)
				forbidden, sum := measure(scores, heads)
				if tree.Check(heads) != nil || decoder.projective && !tree.IsProjective(heads) || forbidden != fewest || sum != best {
					t.Fatalf("%s(%v) = %v: %d forbidden, sum %g; want %d, %g", decoder.name, scores, heads, forbidden, sum, fewest, best)
				}
				if !slices.Equal(scores, before) {
					t.Fatalf("%s changed the scores", decoder.name)
				}
			}
		}
	}
}

func TestWildScoresGiveATreeThatKeepsForcedArcs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	wild := []float32{float32(math.NaN()), -forbid, math.MaxFloat32, -math.MaxFloat32, 0, 1e-45, 1, forbid}
	var d Decoder
	for _, decoder := range decoders {
		for trial := range 2000 {
			n, kinds := random.IntN(25), 1+trial%len(wild)
			scores := matrix(n, func() float32 { return wild[random.IntN(kinds)] })
			forced := tree.Lift(treetest.Random(random, n))[:n/2]
			for i, keep := range forced {
				for head := 0; head <= n; head++ {
					if head != keep {
						scores[(i+1)*(n+1)+head] = forbid
					}
				}
			}
			heads := make([]int, n)
			decoder.decode(&d, scores, heads)
			if tree.Check(heads) != nil || decoder.projective && !tree.IsProjective(heads) {
				t.Fatalf("%s(%v) = %v", decoder.name, scores, heads)
			}
			if kinds < len(wild) && !slices.Equal(heads[:n/2], forced) {
				t.Fatalf("%s = %v, want it to start with %v", decoder.name, heads, forced)
			}
		}
	}
}

func TestGrownDecoderDoesNotAllocate(t *testing.T) {
	scores, heads := normalMatrix(40), make([]int, 40)
	for _, decoder := range decoders {
		var d Decoder
		if got := testing.AllocsPerRun(10, func() { decoder.decode(&d, scores, heads) }); got != 0 {
			t.Errorf("%s allocates %v times", decoder.name, got)
		}
	}
}

func TestLongSentenceNeedsLittleMemory(t *testing.T) {
	// A chain of two-word cycles puts as many rows on the path as there can be.
	const n = 2000
	scores, heads := normalMatrix(n), make([]int, n)
	for word := 1; word+2 < n; word += 2 {
		scores[word*(n+1)+word+1], scores[(word+1)*(n+1)+word], scores[word*(n+1)+word+2] = 100, 100, 50
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	new(Decoder).ChuLiuEdmonds(scores, heads)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 30<<20 || tree.Check(heads) != nil {
		t.Errorf("used %d bytes; Check = %v", used, tree.Check(heads))
	}
}

func BenchmarkDecoders(b *testing.B) {
	for _, decoder := range decoders {
		for _, n := range []int{25, 500} {
			b.Run(fmt.Sprint(decoder.name, "/", n), func(b *testing.B) {
				var d Decoder
				scores, heads := normalMatrix(n), make([]int, n)
				for b.Loop() {
					decoder.decode(&d, scores, heads)
				}
			})
		}
	}
}
