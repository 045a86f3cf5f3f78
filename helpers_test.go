package stemma

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/tree"
)

const (
	sampleTrain = "data/sample/train.conllu"
	sampleTest  = "data/sample/test.conllu"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// quick returns settings that train on the sample in a fraction of a second.
func quick(kind string) Training {
	t := Training{Train: []string{sampleTrain}, Parser: kind, Epochs: 12, Threads: 2}
	if findKind(kind).neural {
		t.Preset = Fast
	}
	return t
}

var sampleParsers sync.Map

// sampleParser returns a parser of the kind, trained on the sample once for all the tests.
func sampleParser(t testing.TB, kind string) *Parser {
	t.Helper()
	parser, ok := sampleParsers.Load(kind)
	if !ok {
		parser = must(Train(t.Context(), quick(kind)))
		sampleParsers.Store(kind, parser)
	}
	return parser.(*Parser)
}

func forEachKind(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range Kinds() {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func readSample(t testing.TB, path string) []*Sentence {
	return must(data.ReadTreebank(t.Context(), path, nil))
}

func format(sentences []*Sentence) string {
	var text []byte
	for _, sentence := range sentences {
		text = sentence.Append(text)
	}
	return string(text)
}

// rows turns lines whose columns are separated by single spaces into CoNLL-U, filling the missing columns with gaps.
func rows(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" && line[0] != '#' {
			line = strings.ReplaceAll(line+strings.Repeat(" _", 9-strings.Count(line, " ")), " ", "\t")
		}
		text.WriteString(line + "\n")
	}
	return text.String() + "\n"
}

func stream(t testing.TB, parser *Parser, source Source, input string) (sentences []*Sentence, err error) {
	source.Reader, source.Name = strings.NewReader(input), "in"
	err = parser.Stream(t.Context(), source, func(batch []*Sentence) error {
		sentences = append(sentences, batch...)
		return nil
	})
	return sentences, err
}

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// expectTrees checks that each sentence is a tree, with the root's label on the root word alone.
func expectTrees(t testing.TB, parser *Parser, sentences []*Sentence) {
	t.Helper()
	for _, sentence := range sentences {
		if err := tree.Check(sentence.Heads()); err != nil {
			t.Fatal(err)
		}
		for _, word := range sentence.Words {
			if !slices.Contains(parser.Info().Labels, word.Deprel) || (word.Head == 0) != (word.Deprel == parser.Info().Labels[0]) {
				t.Fatalf("%q has head %d and label %q", word.Form, word.Head, word.Deprel)
			}
		}
	}
}
