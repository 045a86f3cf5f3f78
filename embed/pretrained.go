package embed

import (
	"strings"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/nn"
)

// vectorsTensor names the table of pretrained vectors in a model file.
const vectorsTensor = "vectors"

// A VectorSpec is all of a table of pretrained vectors but its values.
type VectorSpec struct {
	Words data.Vocabulary `msgpack:"words"`
	Width int             `msgpack:"width"`
}

// find returns the row of a canonical form or of its lower case, or data.Unknown.
func (s *VectorSpec) find(form string) int32 {
	if id := s.Words.ID(form); id != data.Unknown {
		return id
	}
	if id := s.Words.ID(strings.ToLower(form)); id != data.Unknown {
		return id
	}
	return s.Words.ID(Key(form))
}

// Pretrained is a frozen table of word vectors. All of a model's encoders share it.
type Pretrained struct {
	spec  *VectorSpec
	table *nn.Param
}

// NewPretrained returns the table that the spec describes, or nil if the spec is nil.
func NewPretrained(p *nn.Params, spec *VectorSpec) *Pretrained {
	if spec == nil || !p.Require(spec.Width <= MaxWidth, vectorsTensor) {
		return nil
	}
	return &Pretrained{spec, p.Frozen(vectorsTensor, spec.Words.Len(), spec.Width)}
}
