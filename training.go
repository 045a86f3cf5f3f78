package stemma

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/trainer"
)

// DefaultMaxVectors is how many rows of a vector file are kept, beside those of the training words.
const DefaultMaxVectors = 100_000

// NoDev is the Training.Dev that trains on all the sentences and keeps the last epoch.
const NoDev = "none"

const maxEpochs = 100_000

// Training says what to train. Train is required, and the zero value of every other field is its default.
type Training struct {
	// Train lists CoNLL-U files. Any column may have gaps.
	Train []string
	// Dev is the CoNLL-U file that picks the best epoch. Without one, a tenth of Train is held out.
	Dev string
	// Out is where the model goes; while training, a checkpoint lies beside it. Without it nothing is written.
	Out string
	// Force replaces an existing model or an unfinished run. Resume goes on with that run.
	Force, Resume bool
	// SkipInvalid leaves out the sentences that cannot be read or are not trees.
	SkipInvalid bool

	// Parser is one of Kinds, and Preset is Fast, Default or Accurate.
	Parser, Preset string
	// GoldTags trains a parser alone, which reads the tags of its input.
	GoldTags bool
	// Vectors is a word2vec, fastText or GloVe text file, of which the first MaxVectors rows and the training words are kept.
	Vectors    string
	MaxVectors int
	// Init is a model to fine-tune. It decides the parser, its preset and its vectors.
	Init *Parser
	// Teachers are biaffine models whose mean arc and label distributions the new one
	// learns, on the treebank and on the text in the file Raw.
	Teachers []*Parser
	Raw      string

	// System, Oracle, PseudoProjective and Beam are for transition-based parsers.
	System, Oracle   string
	PseudoProjective bool
	Beam             int

	Epochs  int
	Seed    uint64
	Threads int

	// OnNote is told what a user should know, OnProgress of each batch, and OnEpoch of each epoch.
	OnNote     func(note string)
	OnProgress func(Progress)
	OnEpoch    func(Epoch) error

	// revise lets tests make tiny models.
	revise func(*recipe)
}

type (
	// Progress counts the words that one part of a model has been trained on.
	Progress = trainer.Progress
	// An Epoch is the loss, speed and dev scores of one pass over the data.
	Epoch = trainer.Epoch
)

// complete checks the settings and fills in their defaults.
func (t *Training) complete() error {
	if t.Init != nil {
		if err := t.inherit(); err != nil {
			return err
		}
	}
	t.Parser = cmp.Or(t.Parser, Biaffine)
	if err := firstBroken(oneOf("parser", t.Parser, Kinds()...)); err != nil {
		return err
	}
	k, notFor := findKind(t.Parser), "does not apply to the "+t.Parser+" parser"
	if err := firstBroken(
		rule{len(t.Train) == 0, "train", "is required"},
		oneOf("preset", t.Preset, Fast, Default, Accurate),
		upTo("epochs", t.Epochs, maxEpochs),
		upTo("threads", t.Threads, MaxThreads),
		upTo("beam", t.Beam, MaxBeam),
		rule{t.MaxVectors < 0, "max-vectors", "must be 1 or more"},
		rule{t.MaxVectors != 0 && t.Vectors == "", "max-vectors", "applies only with --vectors"},
		rule{t.Force && t.Resume, "resume", "goes on with a run that --force would replace: give one of them"},
		rule{t.Resume && t.Out == "", "resume", "needs --out"},
		rule{t.Preset != "" && !k.neural, "preset", notFor},
		rule{t.Vectors != "" && !k.neural, "vectors", notFor},
		rule{t.System != "" && !k.transitions, "system", notFor},
		rule{t.Oracle != "" && !k.transitions, "oracle", notFor},
		rule{t.PseudoProjective && !k.transitions, "pseudo-projective", notFor},
		rule{t.Beam != 0 && !k.transitions, "beam", notFor},
	); err != nil {
		return err
	}
	if err := t.checkTeachers(); err != nil {
		return err
	}
	if k.transitions {
		if err := t.completeTransitions(k); err != nil {
			return err
		}
	}
	t.MaxVectors, t.Threads = cmp.Or(t.MaxVectors, DefaultMaxVectors), cmp.Or(t.Threads, runtime.GOMAXPROCS(0))
	if t.OnNote == nil {
		t.OnNote = func(string) {}
	}
	if t.OnProgress == nil {
		t.OnProgress = func(Progress) {}
	}
	if t.OnEpoch == nil {
		t.OnEpoch = func(Epoch) error { return nil }
	}
	return nil
}

// inherit takes over what the model to fine-tune has already decided.
func (t *Training) inherit() error {
	const decided = "does not apply with --init, whose model decides it"
	start := t.Init.model
	err := firstBroken(
		rule{t.Parser != "" && t.Parser != start.kind.name, "parser", "must be " + start.kind.name + ", like the model given to --init"},
		rule{t.GoldTags && !start.description.GoldTags, "gold-tags", decided},
		rule{t.Preset != "", "preset", decided},
		rule{t.Vectors != "", "vectors", decided},
		rule{t.System != "", "system", decided},
		rule{t.PseudoProjective, "pseudo-projective", decided},
	)
	t.Parser, t.GoldTags = start.kind.name, start.description.GoldTags
	// The learning rate and the dropout must suit the network's size.
	for _, setting := range start.file.Header.Settings {
		if setting.Name == "preset" {
			t.Preset = setting.Value
		}
	}
	return err
}

// settings lists the choices that shape the model, under their names on the command line.
func (t *Training) settings(r *recipe) []checkpoints.Setting {
	var settings []checkpoints.Setting
	add := func(applies bool, name, value string) {
		if applies {
			settings = append(settings, checkpoints.Setting{Name: name, Value: value})
		}
	}
	add(true, "parser", t.Parser)
	add(findKind(t.Parser).neural, "preset", cmp.Or(t.Preset, Default))
	add(t.GoldTags, "gold-tags", "true")
	add(t.Vectors != "", "max-vectors", strconv.Itoa(t.MaxVectors))
	add(t.Init != nil, "init", "true")
	add(len(t.Teachers) > 0, "teacher", strconv.Itoa(len(t.Teachers)))
	add(t.System != "", "system", t.System)
	add(t.Oracle != "", "oracle", t.Oracle)
	add(t.PseudoProjective, "pseudo-projective", "true")
	add(t.Beam != 0, "beam", strconv.Itoa(t.Beam))
	add(true, "epochs", strconv.Itoa(r.plan.Epochs))
	add(true, "seed", fmt.Sprint(t.Seed))
	add(true, "threads", strconv.Itoa(t.Threads))
	return settings
}
