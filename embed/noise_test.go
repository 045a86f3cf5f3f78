package embed

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSpellingIsHiddenOnlyInTraining(t *testing.T) {
	training := veil{rand.New(rand.NewPCG(1, 2)), 0.2}
	for name, test := range map[string]struct {
		veil       veil
		affix      string
		hiddenWord bool
		want       float64
	}{
		"when parsing":                  {veil{spelling: 0.2}, ">ing", true, 0},
		"without noise":                 {veil{random: training.random}, ">ing", true, 0},
		"of a known word":               {training, ">ing", false, 0.2},
		"a short one of a hidden word":  {training, ">g", true, 0.2},
		"a longer one of a hidden word": {training, ">ing", true, 1 - 0.8*0.4},
	} {
		const draws = 10_000
		share := 0.0
		for range draws {
			if test.veil.hidesAffix([]byte(test.affix), test.hiddenWord) {
				share += 1.0 / draws
			}
		}
		if math.Abs(share-test.want) > test.want/10 {
			t.Errorf("%s: %.2f of the affixes were hidden, want %.2f", name, share, test.want)
		}
	}
}
