package embed

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/nn"
)

func readVectors(t *testing.T, text string, maxRows int, forms data.Counts) (*VectorSpec, []float32) {
	t.Helper()
	spec, table, err := ReadVectors(t.Context(), strings.NewReader(text), "v.vec", maxRows, forms)
	if err != nil {
		t.Fatal(err)
	}
	return spec, NewPretrained(nn.LoadParams([]checkpoints.Tensor{table}), spec).table.Values().Data
}

func TestEveryWayOfSavingVectorsGivesTheSameTable(t *testing.T) {
	const rows = "café 1.0 -1.0\n. . . -1.0 1.0\n10\u00a0000 1.0 1.0\nBoeing 747 -1.0 -1.0\n"
	for name, text := range map[string]string{
		"GloVe":          rows,
		"word2vec":       "4 2\n" + rows,
		"fastText":       strings.ReplaceAll("4 2\n"+rows, "\n", " \n"),
		"Windows":        "\ufeff" + strings.ReplaceAll("4 2\n"+rows, "\n", "\r\n"),
		"tabs":           strings.NewReplacer(" 1.0", "\t1.0", " -1.0", "\t-1.0").Replace(rows),
		"joined":         "4 2\n" + rows + "\n\ufeff1 2\ncafé 9.0 9.0",
		"decomposed":     strings.ReplaceAll(rows, "é", "e\u0301"),
		"other scale":    strings.ReplaceAll(rows, "1.0", "2.5e-2"),
		"cut characters": rows + "caf\xc3 3.0 4.0\n",
	} {
		spec, values := readVectors(t, text, 100, nil)
		if want := []string{"café", ". . .", "10\u00a0000", "Boeing 747"}; !slices.Equal(spec.Words.Items(), want) {
			t.Errorf("%s: words %q", name, spec.Words.Items())
		}
		want := []float32{0.5, -0.5, -0.5, 0.5, 0.5, 0.5, -0.5, -0.5}
		if !slices.EqualFunc(values, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("%s: values %v", name, values)
		}
	}
}

func TestVectorsPastTheLimitAreKeptForTrainingWords(t *testing.T) {
	spec, _ := readVectors(t, "a 1 2\nApple 1 2\napple 2 1\nb 1 2\npear 1 2\n", 3, data.Counts{"Pear": 1})
	if want := []string{"a", "Apple", "apple", "pear"}; !slices.Equal(spec.Words.Items(), want) {
		t.Errorf("words %q, want %q", spec.Words.Items(), want)
	}
	for form, want := range map[string]int32{"Apple": 1, "APPLE": 2, "Pear": 3, "b": data.Unknown} {
		if got := spec.find(form); got != want {
			t.Errorf("%s is row %d, want %d", form, got, want)
		}
	}
}

func TestBadVectorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"a 1.0 2.0\nb 1.0\n":           "v.vec:2: the row \"b 1.0\" has fewer than 2 numbers",
		"a 1.0 2.0\nb 1.0 2.0 3.0\n":   "v.vec:2: the row \"b 1.0 2.0 3.0\" has more than 2",
		"2 2\na 1.0 2.0\nb nan 1.0\n":  "v.vec:3: \"nan\" is not a finite number",
		"a 1.0 2.0\nb 1e99 1.0\n":      "v.vec:2: \"1e99\" is not a finite number",
		"a 1,5 2,5\n":                  "v.vec:1: expected a word and 1 to 2048 numbers, with decimal points",
		"1 2\na \x00\x80\xff \xfe\x01": "v.vec:2: \"\\xfe\\x01\" is not text",
		"":                             "v.vec: the file has no vectors",
	} {
		if _, _, err := ReadVectors(t.Context(), strings.NewReader(text), "v.vec", 10, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzReadVectors(f *testing.F) {
	f.Add("2 3\na 1 2 3\nb c 0.5 -1e3 2\n")
	f.Add("a\t1.5\r\nb\t2")
	f.Fuzz(func(t *testing.T, text string) {
		spec, table, err := ReadVectors(t.Context(), strings.NewReader(text), "v", 5, nil)
		if err != nil {
			return
		}
		params := nn.LoadParams([]checkpoints.Tensor{table})
		pretrained := NewPretrained(params, spec)
		if params.Err() != nil {
			t.Fatal(params.Err())
		}
		for _, value := range pretrained.table.Values().Data {
			if !(math.Abs(float64(value)) < 1000) {
				t.Fatalf("the table holds %g", value)
			}
		}
	})
}
