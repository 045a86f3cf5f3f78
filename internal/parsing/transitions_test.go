package parsing

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
	"github.com/stemma/stemma/transition"
)

func annotated(labels string, heads ...int) *conllu.Sentence {
	sentence := &conllu.Sentence{}
	for i, label := range strings.Fields(labels) {
		word := conllu.NewWord("w")
		word.Head, word.Deprel = heads[i], label
		sentence.Words = append(sentence.Words, word)
	}
	return sentence
}

// crossing is "A hearing is scheduled on it today", in which "it" depends on "hearing".
func crossing() *conllu.Sentence {
	return annotated("det nsubj aux root case nmod obl", 2, 4, 4, 0, 6, 2, 4)
}

// A script is a scorer that prefers a given sequence of moves.
type script struct {
	system transition.System
	moves  []transition.Move
}

func (s script) Score(configs []transition.Config) []float32 {
	scores := make([]float32, s.system.Moves())
	scores[s.moves[len(configs[0].AppendMoves(nil))]] = 1
	return scores
}

func draw(t *testing.T, spec *Transitions, lesson Lesson, examples ...int) (exercises Exercises) {
	t.Helper()
	course, err := spec.NewCourse(spec.Build(nn.NewParams(0, nil)), lesson)
	if err != nil {
		t.Fatal(err)
	}
	course.Draw(&exercises, trainer.Shard{Examples: examples, Random: rand.New(rand.NewPCG(1, 1))})
	return exercises
}

func TestOracleMovesDecodeToTheTree(t *testing.T) {
	for _, c := range []struct {
		spec Transitions
		head int
		note string
	}{
		{Transitions{System: "arc-standard"}, 4, "1 of 1 training sentences are not projective"},
		{Transitions{System: "arc-eager", PseudoProjective: true}, 2, "the labels record the lifts"},
		{Transitions{System: "swap"}, 2, ""},
	} {
		sentences, p := []*conllu.Sentence{crossing()}, nn.NewParams(0, nil)
		notes, err := c.spec.Extend(sentences, true)
		if note := strings.Join(notes, "\n"); err != nil || !strings.Contains(note, c.note) || (note == "") != (c.note == "") {
			t.Errorf("%s: notes %q, error %v", c.spec.System, notes, err)
		}
		system := c.spec.Build(p)
		if p.Err() != nil {
			t.Fatal(p.Err())
		}
		golds := draw(t, &c.spec, Lesson{Train: sentences}, 0).Golds
		moves, got, want := system.OracleMoves(golds[0]), annotated(strings.Repeat("_ ", 7), make([]int, 7)...), crossing()
		c.spec.NewDecoder(system).Decode([]*conllu.Sentence{got}, script{system, moves}, Options{Trace: true})
		if want.Words[5].Head = c.head; !slices.Equal(got.Words, want.Words) {
			t.Errorf("%s: got %v", c.spec.System, got.Words)
		}
		first := conllu.Move{Action: int(transition.Shift)}
		last := conllu.Move{Action: int(transition.Root), Label: "root"}
		if d := got.Derivation; d.System != c.spec.System || len(d.Moves) != len(moves) || d.Moves[0] != first || d.Moves[len(moves)-1] != last {
			t.Errorf("%s: derivation %v", c.spec.System, d)
		}
	}
}

func TestGapsAreCountedAndBareSentencesHaveNoGold(t *testing.T) {
	spec := Transitions{System: "arc-hybrid"}
	sentences := []*conllu.Sentence{annotated("det root", 2, 0), annotated("_ _", -1, -1), annotated("_ _ obj", -1, -1, 2)}
	notes, _ := spec.Extend(sentences, true)
	if want := []string{
		"1 of 3 training sentences are partly annotated: the parser learns from the arcs that they have",
		"1 of 3 training sentences have no arcs, and train only the tagger",
	}; !slices.Equal(notes, want) {
		t.Errorf("got %q", notes)
	}
	got := draw(t, &spec, Lesson{Train: sentences}, 1, 2, 0)
	if !slices.Equal(got.Sentences, []*conllu.Sentence{sentences[2], sentences[0], sentences[1]}) || len(got.Golds) != 2 || got.Golds[0].Words() != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestAGraftedSentenceGetsItsOwnTree(t *testing.T) {
	spec, sentences := Transitions{System: "arc-eager"}, []*conllu.Sentence{annotated("det nsubj root", 2, 3, 0), annotated("nsubj root", 2, 0)}
	sentences[0].Words[1].UPOS, sentences[1].Words[0].UPOS = "NOUN", "NOUN"
	_, _ = spec.Extend(sentences, true)
	got, grafted := draw(t, &spec, Lesson{Train: sentences, Variation: data.Variation{Grafts: 1}}, make([]int, 40)...), false
	for i, sentence := range got.Sentences {
		if grafted = grafted || len(sentence.Words) != 3; got.Golds[i].Words() != len(sentence.Words) {
			t.Fatalf("a tree of %d words for %v", got.Golds[i].Words(), sentence.Words)
		}
	}
	if !grafted {
		t.Error("no sentence was grafted")
	}
}

func TestExtendOnlyAppendsClasses(t *testing.T) {
	spec := Transitions{System: "arc-hybrid", PseudoProjective: true}
	_, _ = spec.Extend([]*conllu.Sentence{crossing()}, true)
	before := slices.Clone(spec.Classes)
	_, _ = spec.Extend([]*conllu.Sentence{crossing(), annotated("vocative root", 2, 0)}, true)
	if len(before) != 8 || !slices.Equal(spec.Classes, append(before, plainClass(7))) {
		t.Errorf("%v became %v", before, spec.Classes)
	}
}

func TestDamagedTransitionsAreRefused(t *testing.T) {
	for name, damage := range map[string]func(*Transitions){
		"system":     func(s *Transitions) { s.System = "arc" },
		"no classes": func(s *Transitions) { s.Classes = nil },
		"root":       func(s *Transitions) { s.Classes[0].Own = 1 },
		"own label":  func(s *Transitions) { s.Classes[1].Own = 7 },
		"head label": func(s *Transitions) { s.Classes[1].Head = -2 },
	} {
		spec, p := Transitions{System: "swap"}, nn.LoadParams(nil)
		_, _ = spec.Extend([]*conllu.Sentence{crossing()}, true)
		damage(&spec)
		if spec.Build(p); p.Err() == nil {
			t.Errorf("%s: no fault", name)
		}
	}
}
