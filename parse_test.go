package stemma

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
)

// babble returns seeded sentences of the sample's words and of unknown ones, in no order.
func babble(t testing.TB, count, longest int) []*Sentence {
	forms := strings.Fields("the cat boat sleeps in a old . , and Zzyzx 北京 👩‍👩‍👧 _ # 12 she said that")
	random, sentences := rand.New(rand.NewPCG(1, 2)), make([]*Sentence, count)
	for i := range sentences {
		sentences[i] = &Sentence{File: t.Name()}
		for range 1 + random.IntN(longest) {
			sentences[i].Words = append(sentences[i].Words, conllu.NewWord(forms[random.IntN(len(forms))]))
		}
	}
	return sentences
}

// variants returns the ways of decoding that a kind of parser offers.
func variants(kind string) []Options {
	k, options := findKind(kind), []Options{{Confidence: kind == Biaffine}}
	if k.neural {
		options = append(options, Options{Precision: Float32, Confidence: kind == Biaffine})
	}
	if k.transitions {
		return append(options, Options{Beam: 4})
	}
	return append(options, Options{Decoder: Eisner})
}

func TestAParseIsATreeAndDependsOnNothingElse(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		for _, options := range variants(kind) {
			options.Threads = 3
			parser, together := must(sampleParser(t, kind).With(options)), babble(t, 150, 40)
			input := format(together)
			if err := parser.Annotate(t.Context(), together); err != nil {
				t.Fatal(err)
			}
			expectTrees(t, parser, together)

			options.Threads = 1
			parser = must(parser.With(options))
			alone := babble(t, 150, 40)
			for _, sentence := range slices.Backward(alone) {
				if err := parser.Annotate(t.Context(), []*Sentence{sentence}); err != nil {
					t.Fatal(err)
				}
			}
			if format(alone) != format(together) || format(must(stream(t, parser, Source{}, input))) != format(together) {
				t.Errorf("%+v: a parse changed with its batch", options)
			}
		}
	})
}

func TestLongSentencesParseWholeUpToTheLimit(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		parser := sampleParser(t, kind)
		sentence := must(parser.ParseWords(t.Context(), slices.Repeat([]string{"the", "cat", "sleeps", "and"}, 500)))
		if expectTrees(t, parser, []*Sentence{sentence}); len(sentence.Words) != 2000 {
			t.Errorf("got %d words", len(sentence.Words))
		}
		_, err := parser.ParseWords(t.Context(), slices.Repeat([]string{"a"}, conllu.MaxWords+1))
		expectError(t, err, "the limit is 5000")
	})
}

func TestOldAnnotationIsNeverRead(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		gold := readSample(t, sampleTest)
		blank := data.Clone(gold)
		for _, sentence := range blank {
			for i, word := range sentence.Words {
				sentence.Words[i] = conllu.NewWord(word.Form)
				sentence.Words[i].Misc = word.Misc
			}
		}
		parser := sampleParser(t, kind)
		if err := errors.Join(parser.Annotate(t.Context(), gold), parser.Annotate(t.Context(), blank)); err != nil || format(gold) != format(blank) {
			t.Errorf("the gold columns changed the parse: %v", err)
		}
	})
}

func TestBothWaysOfSavingAnAccentParseAlike(t *testing.T) {
	parser := must(sampleParser(t, Biaffine).With(Options{Confidence: true}))
	composed := format(must(parser.ParseText(t.Context(), "The café sleeps.")))
	decomposed := format(must(parser.ParseText(t.Context(), "The cafe\u0301 sleeps.")))
	if strings.Replace(composed, "café", "cafe\u0301", 2) != decomposed {
		t.Errorf("got\n%s%s", composed, decomposed)
	}
}

func TestManyGoroutinesShareOneParser(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		const text = "The cat sleeps. We didn't see the old boat.\n\nOpen the gate!"
		want := format(must(sampleParser(t, kind).ParseText(t.Context(), text)))
		parser := must(reload(t, sampleParser(t, kind)).With(Options{Threads: 4}))
		var group sync.WaitGroup
		for range 32 {
			group.Go(func() {
				if got, err := parser.ParseText(t.Context(), text); err != nil || format(got) != want {
					t.Errorf("got another parse: %v", err)
				}
			})
		}
		group.Wait()
	})
}

func TestKeepHoldsWhatIsGiven(t *testing.T) {
	parser := must(sampleParser(t, Biaffine).With(Options{KeepTags: true, KeepArcs: true}))
	words := must(stream(t, parser, Source{}, rows("1 The _ X _ _ 3 odd", "2 cat kitty _ _ _ _ root", "3 sleeps _ _ _ _ _", "4 . _ _ _ _ 1")))[0].Words
	if w := words[0]; w.UPOS != "X" || w.Feats != "_" || w.XPOS != "DT" || w.Head != 3 || w.Deprel != "odd" {
		t.Errorf("word 1 is %+v", w)
	}
	if words[1].Lemma != "kitty" || words[1].UPOS != "NOUN" || words[1].Head != 0 || words[2].Head != 2 || words[3].Head != 1 || words[3].Deprel == "_" {
		t.Errorf("got %+v", words[1:])
	}

	good, crossing := rows("1 Go"), rows("1 a _ _ _ _ 3", "2 b _ _ _ _ 4", "3 c _ _ _ _ 0", "4 d")
	_, err := stream(t, parser, Source{}, good+rows("1 a _ _ _ _ 2", "2 b _ _ _ _ 1", "3 c"))
	expectError(t, err, "in:3: ")
	sentences, err := stream(t, must(parser.With(Options{KeepArcs: true, Decoder: Eisner})), Source{}, good+crossing+good)
	if expectError(t, err, "no projective tree"); len(sentences) != 1 {
		t.Errorf("%d sentences came before the fault, want 1", len(sentences))
	}
}

func TestOutputNeverHoldsTwoTreesThatDisagree(t *testing.T) {
	var warnings []Warning
	source := Source{Warn: func(kind Warning, _ error) { warnings = append(warnings, kind) }}
	sentences := must(stream(t, sampleParser(t, Biaffine), source,
		rows("1 Birds _ _ _ _ 0 root 0:root A=b", "2 sing _ _ _ _ 1 obj 1:obj")+
			rows("1 Birds _ _ _ _ 2 nsubj 2:nsubj:xsubj", "2 sing _ _ _ _ 0 root 0:root")+
			rows("1 Birds _ _ _ _ 0 root 1.1:nsubj", "1.1 do _ _ _ _ _ _ 0:root", "2 sing _ _ _ _ 1 obj 1:obj")+
			rows("1 Birds _ _ _ _ 0 ROOT 0 ROOT", "2 sing _ _ _ _ 1 OBJ 1 OBJ")))
	for i, want := range []string{"2:nsubj A=b", "2:nsubj:xsubj _", "1.1:nsubj _", "_ _"} {
		if word := sentences[i].Words[0]; word.Head != 2 || word.Deps+" "+word.Misc != want {
			t.Errorf("sentence %d starts with %+v, want %s", i+1, word, want)
		}
	}
	if !slices.Equal(warnings, []Warning{EnhancedGraphKept}) {
		t.Errorf("warnings %v", warnings)
	}
}

func TestSkipCopiesBadSentencesThrough(t *testing.T) {
	const bad = "# why\n1\tbroken\n\n"
	var faults []error
	output := format(must(stream(t, sampleParser(t, Biaffine), Source{Skip: func(fault error) { faults = append(faults, fault) }}, rows("1 Go")+bad+rows("1 Stop"))))
	if len(faults) != 1 || !strings.Contains(output, "\n\n"+bad+"1\tStop\t") {
		t.Fatalf("faults %v, output\n%s", faults, output)
	}
	expectError(t, faults[0], "in:4: ")
}

func TestRawFormatsGetTheirComments(t *testing.T) {
	for _, c := range []struct{ format, input, want string }{
		{"", "# The cat\nsleeps.\n\nGo!", "# newpar|# sent_id = 1|# text = # The cat sleeps.|# newpar|# sent_id = 2|# text = Go!"},
		{Lines, "Go! Go!\n\nStop", "# sent_id = 1|# text = Go! Go!|# sent_id = 2|# text = Stop"},
		{Tokens, "a  b.", "# sent_id = 1|# text = a b."},
		{JSONLines, `{"id": 12, "text": "a\n\nb"}` + "\n\n" + `{"text": "c", "id": "x\ny"}`,
			"# newdoc id = 12|# newpar|# sent_id = 1|# text = a|# newpar|# sent_id = 2|# text = b|# newdoc id = x y|# newpar|# sent_id = 3|# text = c"},
	} {
		var comments []string
		for _, sentence := range must(stream(t, sampleParser(t, Biaffine), Source{Format: c.format}, c.input)) {
			comments = append(comments, sentence.Comments...)
		}
		if got := strings.Join(comments, "|"); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.input, got, c.want)
		}
	}
	_, err := stream(t, sampleParser(t, Biaffine), Source{Format: JSONLines}, "{\"text\": \"a\"}\n{\"body\": \"b\"}")
	expectError(t, err, `in:2: the line is not a JSON object with a string in "text"`)
}

func TestMisuseIsAnError(t *testing.T) {
	parser := sampleParser(t, Biaffine)
	for _, options := range []Options{{Beam: 4}, {Threads: -1}, {Precision: "half"}, {Decoder: "best"}} {
		if _, err := parser.With(options); !errors.As(err, new(*UsageError)) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
	_, err := parser.ParseWords(t.Context(), []string{"a", "b\tc"})
	expectError(t, err, "word 2")
	expectError(t, parser.Annotate(t.Context(), []*Sentence{nil}), "nil")
	expectError(t, parser.Stream(t.Context(), Source{}, nil), "no Reader")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parser.ParseText(ctx, "Go."); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
