package tokenizer

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// sentence reads tokens separated by "|". A token that ends in "~" has no space after it, and "du=de+le" has two words.
func sentence(written string) *conllu.Sentence {
	s := &conllu.Sentence{}
	for token := range strings.SplitSeq(written, "|") {
		token, tight := strings.CutSuffix(token, "~")
		misc := map[bool]string{true: "SpaceAfter=No", false: conllu.Gap}[tight]
		if form, words, ok := strings.Cut(token, "="); ok {
			s.Ranges = append(s.Ranges, conllu.Range{First: len(s.Words) + 1, Last: len(s.Words) + 2, Form: form, Misc: misc})
			for word := range strings.SplitSeq(words, "+") {
				addWord(s, word, conllu.Gap)
			}
		} else {
			addWord(s, token, misc)
		}
	}
	return s
}

// written is the inverse of sentence.
func written(sentences []*conllu.Sentence) (lines []string) {
	for _, s := range sentences {
		var tokens []string
		for token := range s.Tokens() {
			text := token.Form
			if token.Last > token.First {
				text += "=" + s.Word(token.First).Form + "+" + s.Word(token.Last).Form
			}
			if !token.SpaceAfter() {
				text += "~"
			}
			tokens = append(tokens, text)
		}
		lines = append(lines, strings.Join(tokens, "|"))
	}
	return lines
}

var trained = sync.OnceValues(func() (*Model, error) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func() string {
		letters := make([]byte, 3+random.IntN(4))
		for i := range letters {
			letters[i] = "abcfgilmoprstv"[random.IntN(14)]
		}
		return string(letters)
	}
	var treebank []*conllu.Sentence
	for range 300 {
		stem := word()
		tokens := []string{word(), "du=de+le", stem + "que=" + stem + "+que", "Hà Nội", "Dr.", word() + "~|,", "do~|n't", "北京~|很~|大"}
		random.Shuffle(len(tokens), func(i, j int) { tokens[i], tokens[j] = tokens[j], tokens[i] })
		treebank = append(treebank, sentence(strings.Join(tokens[:5], "|")+"|"+word()+"~|."))
	}
	spec, params := &Spec{}, nn.NewParams(1, nil)
	spec.Encoder.Dimensions = embed.Dimensions{Word: 16, Spelling: 16, Features: 8, Hidden: 24, Layers: 1}
	spec.Extend(treebank)
	model := New(params, spec, nil)
	run := trainer.Run{
		Params: params, Threads: 1, Tasks: []trainer.Task{model.Task(treebank, nil, trainer.Plan{Epochs: 20, BatchWords: 200, Rate: 0.02}, 0.1, 1)},
		Save: func(trainer.State) error { return nil }, OnBatch: func(trainer.Progress) {}, OnEpoch: func(trainer.Epoch) error { return nil },
	}
	return model, run.Train(context.Background(), nil)
})

func splitters(t testing.TB) (learned, byUnicode *Splitter) {
	t.Helper()
	model, err := trained()
	if err != nil {
		t.Fatal(err)
	}
	return model.NewSplitter(nn.Int8), New(nil, nil, nil).NewSplitter(nn.Int8)
}

func splitAll(s *Splitter, source io.Reader, kind Kind) (sentences []*conllu.Sentence, cut bool, err error) {
	for reader := NewReader(source, Passage{Kind: kind, File: "f", Line: 1}, func() *Splitter { return s }); ; {
		passage, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return sentences, cut, nil
		} else if err != nil {
			return sentences, cut, err
		}
		split := s.Split([]Passage{passage}, true)[0]
		sentences, cut = append(sentences, split.Sentences...), cut || split.Cut
	}
}

func expect(t *testing.T, s *Splitter, kind Kind, text string, want ...string) {
	t.Helper()
	sentences, _, err := splitAll(s, strings.NewReader(text), kind)
	if got := written(sentences); err != nil || !slices.Equal(got, want) {
		t.Errorf("%q:\n got %q, %v\nwant %q", text, got, err, want)
	}
}

func TestItLearnsTheTreebanksHabits(t *testing.T) {
	learned, _ := splitters(t)
	expect(t, learned, Paragraph, "Dr. Armaque du Hà\nNội cras. 北\n京很大 don’t amor, mala.",
		"Dr.|Armaque=Arma+que|du=de+le|Hà Nội|cras~|.", "北京~|很~|大|do~|n’t|amor~|,|mala~|.")
	expect(t, learned, Line, "du cras. du mala.\r\n\r\nDr. amor.", "du=de+le|cras~|.|du=de+le|mala~|.", "Dr.|amor~|.")
	expect(t, learned, Tokens, " du  cras.\tHà Nội \n", "du|cras.|Hà|Nội")
}

func TestWithoutAModelItFollowsUnicode(t *testing.T) {
	_, plain := splitters(t)
	expect(t, plain, Paragraph, "It isn't 3.5,\nis it? No.\n \u00a0\nA\x00b\x1b", "It|isn't|3.5~|,|is|it~|?", "No~|.", "A|b")
}

func TestAddressesAndClustersAreNeverCut(t *testing.T) {
	for _, whole := range []string{
		"https://example.org/a_(b)/t.html?x=4&d=s#late", "o'hara.desk+1@mail.example.com", "www.example.net/help",
		"👩‍👩‍👧", "👍🏽", "🇸🇳", "1️⃣", "❤️", "e\u0301\u0323",
	} {
		for _, text := range []string{"(" + whole + ").", "看" + whole + "。", whole} {
			atoms := atomizer{unspaced: New(nil, nil, nil).atomizer.unspaced}.appendAtoms(nil, text)
			if !slices.ContainsFunc(atoms, func(a atom) bool { return text[a.start:a.end] == whole }) {
				t.Errorf("%q has the atoms %v", text, atoms)
			}
		}
	}
}

func TestExpansionsKeepTheTokensCase(t *testing.T) {
	for token, want := range map[string][]string{"du": {"de", "le"}, "Du": {"De", "le"}, "DU": {"DE", "LE"}, "da": nil} {
		if got, _ := candidateExpansions("du", "de"+wordBreak+"le")[0].apply(token, embed.Key(token)); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", token, got, want)
		}
	}
}

func TestInvalidTextNamesItsLine(t *testing.T) {
	_, plain := splitters(t)
	if _, _, err := splitAll(plain, strings.NewReader("a\r\n\r\nb\rc\ncaf\xe9"), Paragraph); err == nil || !strings.HasPrefix(err.Error(), "f:5: invalid UTF-8") {
		t.Errorf("got %v", err)
	}
}

// checkNothingIsLost holds the tokens to the text: each lies at its offsets, and only spaces lie between them.
func checkNothingIsLost(t *testing.T, s *Splitter, text string, kind Kind) (cut bool) {
	t.Helper()
	sentences, cut, err := splitAll(s, strings.NewReader(text), kind)
	if (err == nil) != utf8.ValidString(text) {
		t.Fatalf("%q: %v", text, err)
	} else if err != nil {
		return false
	}
	visible := func(s string) string { return strings.Join(strings.FieldsFunc(s, IsSpace), "") }
	characters, at := []rune(text), 0
	for _, sentence := range sentences {
		var joined strings.Builder
		for token := range sentence.Tokens() {
			span, _ := conllu.MiscValue(token.Misc, "TokenRange")
			from, to, _ := strings.Cut(span, ":")
			start, _ := strconv.Atoi(from)
			end, _ := strconv.Atoi(to)
			if visible(string(characters[at:start])) != "" || visible(string(characters[start:end])) != visible(token.Form) {
				t.Fatalf("token %q is not at %s", token.Form, span)
			}
			if joined.WriteString(token.Form); token.SpaceAfter() {
				joined.WriteByte(' ')
			}
			at = end
		}
		if strings.TrimSuffix(joined.String(), " ") != sentence.Text() {
			t.Fatalf("the tokens %q do not spell %q", joined.String(), sentence.Text())
		}
		if _, err := conllu.NewReader(strings.NewReader(string(sentence.Append(nil))), "out").Read(); err != nil {
			t.Fatal(err)
		}
	}
	if rest := string(characters[at:]); visible(rest) != "" {
		t.Fatalf("%q is lost", rest)
	}
	if slow, _, _ := splitAll(s, iotest.OneByteReader(strings.NewReader(text)), kind); !reflect.DeepEqual(slow, sentences) {
		t.Fatal("the result depends on how the bytes arrive")
	}
	return cut
}

func TestTokensJoinedGiveTheText(t *testing.T) {
	learned, plain := splitters(t)
	pieces := strings.Split("du|amorque|don't|Hà|Nội|北京|.|. |, | | |\n|\r\n|\n\n|\u00a0|\u0301|\u200d|👩|\x07|#|_|3|a@b.cc|http://x|İ|\ufeff", "|")
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range random.IntN(200) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkNothingIsLost(t, learned, text.String(), Kind(seed%3))
		checkNothingIsLost(t, plain, text.String(), Kind(seed%3))
	}
}

func TestAnEndlessParagraphIsCutBetweenSentences(t *testing.T) {
	learned, plain := splitters(t)
	text := strings.Repeat("Dr. amor, du cras.\r\n", 2500)
	sentences, _, _ := splitAll(learned, strings.NewReader(text), Paragraph)
	if cut := checkNothingIsLost(t, learned, text, Paragraph); cut || len(sentences) != 2500 {
		t.Errorf("%d sentences, cut %v", len(sentences), cut)
	}
	if !checkNothingIsLost(t, plain, strings.Repeat("on and on ", 4000), Paragraph) {
		t.Error("text without a sentence end was cut without a word")
	}
	for _, text := range []string{strings.Repeat("é", 30_000), "a" + strings.Repeat(" ", 40_000) + "b", "e" + strings.Repeat("\u0301", 20_000)} {
		checkNothingIsLost(t, learned, text, Paragraph)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Dr. amorque du Hà Nội. don't 北京\r\n\r\nwww.a.bc/(d) e\u0301", uint8(0))
	learned, plain := splitters(f)
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		if len(text) < conllu.MaxWords/2 {
			checkNothingIsLost(t, learned, text, Kind(kind%3))
			checkNothingIsLost(t, plain, text, Kind(kind%3))
		}
	})
}
