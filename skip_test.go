package stemma

import (
	"strings"
	"testing"
)

func TestSkippedColumnsStayAsTheyCame(t *testing.T) {
	input := rows("1 Dogs l1 U1 _ F=1 2 d1 2:d1", "2 bark _ _ X2 _ _ _ 0:d2")
	forEachKind(t, func(t *testing.T, kind string) {
		parse := func(o Options) *Sentence {
			return must(stream(t, must(sampleParser(t, kind).With(o)), Source{Format: CoNLLU}, input))[0]
		}
		given, full := parse(Options{SkipTags: true, SkipArcs: true}), parse(Options{})
		if got := format([]*Sentence{given}); got != input {
			t.Errorf("with both skipped:\n%s", got)
		}
		tagged, parsed := parse(Options{SkipArcs: true}), parse(Options{SkipTags: true})
		for i := range given.Words {
			tags, arcs := full.Words[i], given.Words[i]
			tags.Head, tags.Deprel, tags.Deps = arcs.Head, arcs.Deprel, arcs.Deps
			arcs.Head, arcs.Deprel, arcs.Deps = full.Words[i].Head, full.Words[i].Deprel, full.Words[i].Deps
			if tagged.Words[i] != tags || parsed.Words[i] != arcs {
				t.Errorf("got %v and %v, want %v and %v", tagged.Words[i], parsed.Words[i], tags, arcs)
			}
		}
	})
	_, err := sampleParser(t, Biaffine).With(Options{SkipArcs: true, Confidence: true})
	expectError(t, err, "--confidence does not apply")
}

func TestCheckFindsWhatStreamWould(t *testing.T) {
	check := func(input string) error {
		return sampleParser(t, Biaffine).Check(t.Context(), Source{Reader: strings.NewReader(input), Name: "in", Format: CoNLLU})
	}
	if err := check(rows("1 a _ _ _ _ 9")); err != nil {
		t.Errorf("a head that is to be replaced: %v", err)
	}
	expectError(t, check(rows("1 a")+rows("1 a", "3 b")), "in:4:")
}

func TestAnOverlongLineIsRefusedUntokenizedAndTheRestIsParsed(t *testing.T) {
	var faults []string
	source := Source{Format: Lines, Skip: func(fault error) { faults = append(faults, fault.Error()) }}
	sentences := must(stream(t, sampleParser(t, Biaffine), source, "Birds sing\n"+strings.Repeat("cat, ", 6000)+"\nHe sleeps\n"))
	if want := "in:2: the sentence has 6000 words, and the limit is 5000"; len(faults) != 1 || faults[0] != want {
		t.Errorf("the faults are %q", faults)
	}
	if len(sentences) != 2 || sentences[1].Text() != "He sleeps" {
		t.Errorf("got\n%s", format(sentences))
	}
}
