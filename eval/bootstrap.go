package eval

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// Resamples is the number of test sets that Bootstrap draws.
const Resamples = 10000

// A Difference is one system's F1 less another's, in points.
type Difference struct {
	Points float64 `json:"points"`
	// Low and High bound the 95% percentile interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the two-sided p-value for the hypothesis that the systems are equally good.
	// It is never below 1/(Resamples+1).
	P float64 `json:"p"`
}

// A Comparison holds the differences between two systems.
type Comparison struct{ UAS, LAS Difference }

// Bootstrap compares two results on the same gold standard, a less b, by a paired
// bootstrap over its sentences. The same seed gives the same answer.
func Bootstrap(a, b *Result, seed uint64) (Comparison, error) {
	if !slices.EqualFunc(a.PerSentence, b.PerSentence, func(x, y SentenceCounts) bool { return x.Gold == y.Gold }) {
		return Comparison{}, errors.New("the two systems were scored on different gold sentences")
	}
	random := rand.New(rand.NewPCG(seed, 0))
	uas, las := make([]float64, Resamples), make([]float64, Resamples)
	for i := range Resamples {
		var sumA, sumB SentenceCounts
		for range a.PerSentence {
			drawn := random.IntN(len(a.PerSentence))
			sumA, sumB = sumA.plus(a.PerSentence[drawn]), sumB.plus(b.PerSentence[drawn])
		}
		uas[i] = sumA.f1(sumA.UAS) - sumB.f1(sumB.UAS)
		las[i] = sumA.f1(sumA.LAS) - sumB.f1(sumB.LAS)
	}
	return Comparison{summarize(a.UAS.F1()-b.UAS.F1(), uas), summarize(a.LAS.F1()-b.LAS.F1(), las)}, nil
}

func (c SentenceCounts) plus(other SentenceCounts) SentenceCounts {
	return SentenceCounts{c.Gold + other.Gold, c.System + other.System, c.UAS + other.UAS, c.LAS + other.LAS}
}

func (c SentenceCounts) f1(correct int) float64 { return percent(2*correct, c.Gold+c.System) }

// summarize takes the resampled differences, shifted to centre on zero, as the null distribution.
func summarize(observed float64, resampled []float64) Difference {
	const rounding = 1e-9 // so that exact ties count as extreme
	extreme := 0
	for _, difference := range resampled {
		extreme += oneIf(math.Abs(difference-observed) >= math.Abs(observed)-rounding)
	}
	slices.Sort(resampled)
	tail := len(resampled) / 40
	return Difference{
		Points: observed, Low: resampled[tail], High: resampled[len(resampled)-1-tail],
		P: float64(extreme+1) / float64(len(resampled)+1),
	}
}
