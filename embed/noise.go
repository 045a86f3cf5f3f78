package embed

import (
	"math/rand/v2"

	"github.com/stemma/stemma/data"
)

// Noise is what an encoder is kept from seeing in training. The zero value hides only whole words.
type Noise struct {
	// Dropout is the rate on the input and the output of each layer.
	Dropout float64
	// Spelling is the share of a form's affixes that are left out. Without it, an encoder knows
	// each word of a small treebank by its letters, and never learns to meet a new one.
	Spelling float64
}

// A veil decides what of a form to hide. Outside training it has no source of randomness, and hides nothing.
type veil struct {
	random   *rand.Rand
	spelling float64
}

// hidesWord hides rare words most, so that the model learns to meet unknown ones.
func (v veil) hidesWord(spec *Spec, form string) bool {
	if v.random == nil || form == "" {
		return false
	}
	const base = 0.1
	id := spec.Words.ID(Key(form))
	return id != data.Unknown && v.random.Float64() < base+(1-base)/float64(1+spec.count(id))
}

func (v veil) hidesSpelling(times float64) bool {
	return v.random != nil && v.spelling > 0 && v.random.Float64() < times*v.spelling
}

// shortAffix is the most bytes, with its mark, of an affix that does not give a hidden word away.
const shortAffix = 3

func (v veil) hidesAffix(affix []byte, ofHiddenWord bool) bool {
	return v.hidesSpelling(1) || ofHiddenWord && len(affix) > shortAffix && v.hidesSpelling(3)
}

func (v veil) hidesCharacter() bool { return v.hidesSpelling(0.25) }
