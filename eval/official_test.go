package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/testenv"
	"github.com/stemma/stemma/tree"
)

func TestEqualsOfficialScorer(t *testing.T) {
	udeval := testenv.Program(t, "udeval")
	for i, name := range []string{"en_ewt", "fr_sequoia", "tr_imst", "vi_vtb", "wo_wtb", "zh_gsdsimp", "la_perseus"} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(i), 1))
			gold := readSentences(t, testenv.Shared(t, "ud/"+name+"-ud-test.conllu"), 200)
			compareWithOfficial(t, udeval, gold, perturb(gold, 0.1, random))
		})
	}
}

// Few distinct forms and many changes reach the corners of the alignment.
func TestEqualsOfficialScorerOnNoise(t *testing.T) {
	udeval := testenv.Program(t, "udeval")
	random := rand.New(rand.NewPCG(7, 7))
	forms := []string{"a", "A", "ab", "ba", "a b", "İ", "i", "ΑΣ", "ας", "aab"}
	var plain []*conllu.Sentence
	for range 3000 {
		s := &conllu.Sentence{}
		for i := range 1 + random.IntN(4) {
			s.Words = append(s.Words, conllu.Word{Form: forms[random.IntN(len(forms))], Lemma: "x", UPOS: "X", XPOS: "_", Feats: "_", Head: i, Deprel: "obj"})
		}
		plain = append(plain, s)
	}
	compareWithOfficial(t, udeval, perturb(plain, 0.4, random), perturb(plain, 0.4, random))
}

func compareWithOfficial(t *testing.T, udeval string, gold, system []*conllu.Sentence) {
	result, err := Score(gold, system)
	if err != nil {
		t.Fatal(err)
	}
	var texts, paths [2]string
	for i, sentences := range [][]*conllu.Sentence{gold, system} {
		var text []byte
		for _, s := range sentences {
			text = s.Append(text)
		}
		texts[i], paths[i] = string(text), filepath.Join(t.TempDir(), "side.conllu")
		if err := os.WriteFile(paths[i], text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if streamed := mustScore(t, texts[0], texts[1]); !reflect.DeepEqual(streamed, result) {
		t.Error("Score and ScoreStreams differ")
	}
	table, err := exec.Command(udeval, "--counts", paths[0], paths[1]).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, table)
	}
	official := strings.ReplaceAll(string(table), " ", "")
	for _, row := range result.Metrics()[:13] {
		m := row.Metric
		if line := fmt.Sprintf("\n%s|%d|%d|%d|", row.Name, m.Correct, m.Gold, m.System); !strings.Contains(official, line) ||
			m.Correct != m.SystemCorrect || m.Correct == 0 || m.Correct == m.Gold {
			t.Errorf("%s = %+v, but udeval gives\n%s", row.Name, m, table)
		}
	}
	var sum SentenceCounts
	for _, counts := range result.PerSentence {
		sum = sum.plus(counts)
	}
	if len(result.PerSentence) != len(gold) || sum != (SentenceCounts{result.LAS.Gold, result.LAS.System, result.UAS.Correct, result.LAS.Correct}) {
		t.Errorf("the sentences add up to %+v", sum)
	}
}

func readSentences(t *testing.T, path string, limit int) []*conllu.Sentence {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var sentences []*conllu.Sentence
	for reader := conllu.NewReader(file, path); len(sentences) < limit; {
		s, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		sentences = append(sentences, s)
	}
	return sentences
}

// A piece is a token on its way to a perturbed sentence. Its words' Line and Head are serial numbers.
type piece struct {
	form         string
	words        []conllu.Word
	endsSentence bool
}

// perturb keeps the text and changes all else: sentences, tokens, multiword tokens, tags and arcs.
func perturb(sentences []*conllu.Sentence, rate float64, random *rand.Rand) []*conllu.Sentence {
	sometimes := func() bool { return random.Float64() < rate }
	var pieces []piece
	serial := 0
	for _, s := range sentences {
		s = s.Clone()
		for i := range s.Words {
			s.Words[i].Line, s.Words[i].Head = serial+i+1, serial+s.Words[i].Head
			perturbTags(&s.Words[i], sometimes, random)
		}
		serial += len(s.Words) + 1
		for token := range s.Tokens() {
			next := piece{token.Form, slices.Clone(s.Words[token.First-1 : token.Last]), token.Last == len(s.Words)}
			next.endsSentence = next.endsSentence != (sometimes() && (next.endsSentence || sometimes()))
			if runes := []rune(strings.ReplaceAll(next.form, " ", "")); len(runes) > 1 && sometimes() {
				cut := 1 + random.IntN(len(runes)-1)
				pieces = append(pieces, piece{string(runes[:cut]), next.words[:1:1], false})
				next.form, next.words = string(runes[cut:]), next.words[random.IntN(len(next.words)):]
			} else if last := len(pieces) - 1; last >= 0 && sometimes() {
				next.form, next.words = pieces[last].form+next.form, slices.Concat(pieces[last].words, next.words)
				next.words, pieces = next.words[random.IntN(2):], pieces[:last]
			}
			pieces = append(pieces, next)
		}
	}
	var perturbed []*conllu.Sentence
	s := &conllu.Sentence{}
	for i, p := range pieces {
		s.Words = append(s.Words, p.words...)
		if len(p.words) > 1 {
			s.Ranges = append(s.Ranges, conllu.Range{First: len(s.Words) - len(p.words) + 1, Last: len(s.Words), Form: p.form})
		} else {
			s.Words[len(s.Words)-1].Form = p.form
		}
		if p.endsSentence || i == len(pieces)-1 {
			renumberHeads(s)
			perturbed, s = append(perturbed, s), &conllu.Sentence{}
		}
	}
	return perturbed
}

func perturbTags(w *conllu.Word, sometimes func() bool, random *rand.Rand) {
	features := strings.Split(w.Feats, "|")
	slices.Reverse(features)
	for _, change := range []struct {
		column  *string
		choices []string
	}{
		{&w.Lemma, []string{"_", "y"}}, {&w.UPOS, []string{"NOUN"}}, {&w.XPOS, []string{"Y"}},
		{&w.Feats, []string{"_", strings.Join(features, "|"), w.Feats + "|Typo=Yes", "Case=Nom"}},
		{&w.Deprel, []string{"det", "case", "nmod", "punct", w.Deprel + ":x"}},
	} {
		if sometimes() {
			*change.column = change.choices[random.IntN(len(change.choices))]
		}
	}
	if w.Deps = conllu.Gap; sometimes() {
		w.Head += 1 - 2*random.IntN(2)
	}
}

// renumberHeads turns serial numbers into IDs, and mends the tree.
func renumberHeads(s *conllu.Sentence) {
	heads := slices.Repeat([]int{tree.Gap}, len(s.Words))
	for i, w := range s.Words {
		heads[i] = 1 + slices.IndexFunc(s.Words, func(head conllu.Word) bool { return head.Line == w.Head })
		if tree.CheckPartial(heads) != nil {
			heads[i] = tree.Gap
		}
	}
	for i, head := range tree.Complete(heads) {
		s.Words[i].Head = head
	}
}

func BenchmarkScoreStreams(b *testing.B) {
	text, err := os.ReadFile(testenv.Shared(b, "ud/en_ewt-ud-train.conllu"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ScoreStreams(conllu.NewReader(bytes.NewReader(text), "gold"), conllu.NewReader(bytes.NewReader(text), "system")); err != nil {
			b.Fatal(err)
		}
	}
}
