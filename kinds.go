package stemma

import (
	"github.com/stemma/stemma/biaffine"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/transition"
)

// A kind is one family of parser, as Training.Parser names it.
type kind struct {
	name string
	// A transition-based kind takes a system, an oracle and a beam; a graph-based one takes a decoder and can keep arcs.
	transitions bool
	// system is a transition-based kind's default, and transitionSpec returns the part of its spec that all such kinds have.
	system         transition.Kind
	transitionSpec func(s *spec) *parsing.Transitions
	// A neural kind takes vectors, presets and a precision.
	neural bool
	// spec returns the kind's part of a model's spec, or nil if that is not set.
	spec func(s *spec) parsing.Spec
	// create sets that part to an empty parser of the recipe's size.
	create func(s *spec, t *Training, r *recipe)
	// adjust, if set, changes the recipe's schedule to suit the kind.
	adjust func(t *Training, r *recipe)
	// configure, if set, writes to a new or an inherited spec the settings that fine-tuning may change.
	configure func(s *spec, t *Training)
}

// The kinds of parser.
const (
	Biaffine         = "biaffine"
	ChenManning      = "chenmanning"
	LSTMTransition   = "lstm-transition"
	LinearTransition = "linear-transition"
	LinearGraph      = "linear-graph"
)

var kinds = []*kind{
	{
		name: Biaffine, neural: true,
		spec: func(s *spec) parsing.Spec { return present(s.Biaffine) },
		create: func(s *spec, _ *Training, r *recipe) {
			s.Biaffine = &biaffine.Spec{ArcWidth: r.arcWidth, LabelWidth: r.labelWidth, Members: r.members}
			s.Biaffine.Encoder.Dimensions = r.encoder
		},
	},
	{
		name: ChenManning, neural: true, transitions: true, system: transition.ArcStandard,
		spec:           func(s *spec) parsing.Spec { return present(s.ChenManning) },
		transitionSpec: func(s *spec) *parsing.Transitions { return &s.ChenManning.Transitions },
		create:         createChenManning, adjust: planChenManning,
	},
	{
		name: LSTMTransition, neural: true, transitions: true, system: transition.ArcStandard,
		spec:           func(s *spec) parsing.Spec { return present(s.LSTMTransition) },
		transitionSpec: func(s *spec) *parsing.Transitions { return &s.LSTMTransition.Transitions },
		create:         createLSTMTransition, adjust: planRollIn,
	},
	{
		name: LinearTransition, transitions: true, system: transition.ArcStandard,
		spec:           func(s *spec) parsing.Spec { return present(s.LinearTransition) },
		transitionSpec: func(s *spec) *parsing.Transitions { return &s.LinearTransition.Transitions },
		create:         createLinearTransition, adjust: planLinear, configure: configureBeam,
	},
	{
		name:   LinearGraph,
		spec:   func(s *spec) parsing.Spec { return present(s.LinearGraph) },
		create: createLinearGraph, adjust: planLinear,
	},
}

// present keeps a nil pointer from becoming an interface value that is not nil.
func present[T any, Pointer interface {
	*T
	parsing.Spec
}](spec Pointer) parsing.Spec {
	if spec == nil {
		return nil
	}
	return spec
}

func findKind(name string) *kind {
	for _, k := range kinds {
		if k.name == name {
			return k
		}
	}
	return nil
}

// Kinds returns the names of the kinds of parser.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}
