package chenmanning

import (
	"golang.org/x/text/unicode/norm"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/nn"
)

// vectors is the model's table of pretrained vectors, and their projection to the width of a word's embedding.
type vectors struct {
	words      *data.Vocabulary
	table      *nn.Param
	projection nn.Linear
}

// newVectors finds the table that embed.NewPretrained has made. It returns nil if the spec is nil.
func newVectors(p *nn.Params, spec *embed.VectorSpec, width int) *vectors {
	if spec == nil {
		return nil
	}
	return &vectors{&spec.Words, p.Find("vectors"), nn.NewLinear(p.Scope("pretrained"), spec.Width, width)}
}

// row returns the row of a form, or else of its key, or data.Unknown.
func (v *vectors) row(form, key string) int32 {
	if id := v.words.ID(norm.NFC.String(form)); id != data.Unknown {
		return id
	}
	return v.words.ID(key)
}
