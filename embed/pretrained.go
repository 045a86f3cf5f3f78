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

// Row returns the row of a form's vector, or data.Unknown.
func (p *Pretrained) Row(form string) int32 { return p.spec.find(canonical(form)) }

// A Projection maps pretrained vectors to the width of a model's own embeddings.
type Projection struct {
	*Pretrained
	layer nn.Linear
}

// Project returns a projection to the given width, or nil if p is nil.
func (p *Pretrained) Project(params *nn.Params, width int) *Projection {
	if p == nil {
		return nil
	}
	return &Projection{p, nn.NewLinear(params.Scope("pretrained"), p.spec.Width, width)}
}

// AddTo adds the projected vectors in the bags of rows to the embeddings. A nil projection adds nothing.
func (p *Projection) AddTo(g *nn.Graph, embeddings *nn.Value, rows *nn.Bags) *nn.Value {
	if p == nil {
		return embeddings
	}
	return g.Add(embeddings, g.Linear(p.layer, g.Lookup(p.table, rows)))
}
