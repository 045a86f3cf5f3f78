package stemma

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
)

// The values of Options.Precision and Options.Decoder. The first of each is the default.
const (
	Int8    = "int8"
	Float32 = "float32"

	MST    = "mst"
	Eisner = "eisner"
)

// Limits on the settings of parsing and training.
const (
	MaxThreads = 1024
	MaxBeam    = 256
)

// Options change how a parser works. The zero value is the default.
type Options struct {
	// Threads bounds the cores that all calls on the parser use together; 0 is all of them. Results do not depend on it.
	Threads int
	// Precision is that of the matrix products.
	Precision string
	// Decoder is for graph-based parsers. Eisner finds only projective trees.
	Decoder string
	// Beam is for transition-based parsers; 0 is the width that the model was trained for.
	Beam int
	// Confidence writes the probabilities of each word's head and label to MISC, as HeadProb and LabelProb.
	Confidence bool
	// Offsets writes each token's place in raw text to MISC, as TokenRange=start:end in code points.
	Offsets bool
	// KeepTags and KeepArcs preserve what the input gives, and predict the rest.
	KeepTags, KeepArcs bool
	// SkipTags and SkipArcs leave those columns as they came, gaps included. With both, text is only tokenized.
	SkipTags, SkipArcs bool
	// Trace records the moves of a transition-based parser in each sentence's Derivation.
	Trace bool

	// checkOnly reads and checks the input as the other options say, and predicts nothing.
	checkOnly bool
}

// A UsageError says that a setting is unknown, or does not apply to the model or the input.
type UsageError struct {
	// Setting is its name on the command line.
	Setting, Problem string
}

func (e *UsageError) Error() string { return "--" + e.Setting + " " + e.Problem }

// A rule is a condition under which a setting is wrong.
type rule struct {
	broken           bool
	setting, problem string
}

func firstBroken(rules ...rule) error {
	for _, r := range rules {
		if r.broken {
			return &UsageError{r.setting, r.problem}
		}
	}
	return nil
}

// oneOf allows the choices, and the empty value that stands for the default.
func oneOf(setting, value string, choices ...string) rule {
	return rule{value != "" && !slices.Contains(choices, value), setting, fmt.Sprintf("is %q, but must be one of %s", value, strings.Join(choices, ", "))}
}

func upTo(setting string, value, limit int) rule {
	return rule{value < 0 || value > limit, setting, fmt.Sprintf("is %d, but must be from 1 to %d", value, limit)}
}

// With returns a parser that shares this one's weights and has exactly the given options.
// If the threads and the precision stay the same, the two also share their bound on cores.
func (p *Parser) With(o Options) (*Parser, error) {
	k := p.model.kind
	notFor := "does not apply to a " + k.name + " model"
	if err := firstBroken(
		upTo("threads", o.Threads, MaxThreads),
		upTo("beam", o.Beam, MaxBeam),
		oneOf("precision", o.Precision, Int8, Float32),
		oneOf("decoder", o.Decoder, MST, Eisner),
		rule{o.Precision != "" && !k.neural, "precision", notFor},
		rule{o.Decoder != "" && k.transitions, "decoder", notFor},
		rule{o.Beam != 0 && !k.transitions, "beam", notFor},
		rule{o.KeepArcs && k.transitions, "keep arcs", notFor + ", which cannot promise a tree that holds them"},
		rule{o.Trace && !k.transitions, "output trace", notFor + ", which makes no moves"},
		rule{o.Confidence && k.name != Biaffine, "confidence", notFor + ", which has no calibrated probabilities"},
		rule{o.Confidence && o.SkipArcs, "confidence", "does not apply when arcs are skipped"},
		rule{o.Trace && o.SkipArcs, "output trace", "does not apply when arcs are skipped"},
	); err != nil {
		return nil, err
	}
	mode := nn.Int8
	if o.Precision == Float32 {
		mode = nn.Float32
	}
	threads, pool := cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), p.workers
	if pool == nil || pool.mode != mode || pool.threads() != threads {
		pool = newWorkers(p.model, mode, threads)
	}
	return &Parser{p.model, o, pool}, nil
}

func (o Options) decoding() parsing.Options {
	return parsing.Options{KeepTags: o.KeepTags, KeepArcs: o.KeepArcs, Confidence: o.Confidence, Eisner: o.Decoder == Eisner, Beam: o.Beam, Trace: o.Trace}
}
