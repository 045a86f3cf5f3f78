package report

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/draw"
)

// trees takes sentences of words written form/head/label.
func trees(texts ...string) (sentences []*conllu.Sentence) {
	for _, text := range texts {
		s := &conllu.Sentence{}
		for field := range strings.FieldsSeq(text) {
			parts := strings.Split(field, "/")
			word := conllu.NewWord(parts[0])
			word.Head, _ = strconv.Atoi(parts[1])
			word.Deprel = parts[2]
			s.Words = append(s.Words, word)
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func compare(t *testing.T, gold []*conllu.Sentence, systems ...System) *Comparison {
	t.Helper()
	c := New("test", gold)
	for _, system := range systems {
		if err := c.Add(system); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func example(t *testing.T) *Comparison {
	gold := trees("a/2/nsubj b/0/root", "c/3/amod d/0/root e/2/obj f/2/obl:tmod")
	worse := trees("a/2/obj b/0/root", "c/2/amod d/0/root e/2/obl f/2/obl")
	return compare(t, gold, System{"best", gold, &Model{"biaffine", true, 2_500_000, 1234}}, System{Name: "worse", Sentences: worse})
}

func html(t *testing.T, c *Comparison) string {
	t.Helper()
	var page strings.Builder
	if err := c.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestText(t *testing.T) {
	text := regexp.MustCompile(" +").ReplaceAllString(string(example(t).Text()), " ")
	for _, want := range []string{
		"test: 2 sentences, 6 words\n",
		"best biaffine yes 100.00 100.00 100.00 100.00 100.00 1234 2.5 MB\n",
		"worse (file) unknown 83.33 50.00 66.67 50.00 0.00 - -\n",
		"best read the gold tags",
		"best worse +16.67 [+0.00, +25.00] ", " +50.00 [+50.00, +50.00] 0.0001\n",
		"non-projective: recall 1 100.00 0.00\n",
		"LAS by relation words best worse\nroot 2 100.00 100.00\n", "obl 1 100.00 66.67\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestJSON(t *testing.T) {
	encoded, err := json.Marshal(example(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`{"test":"test","sentences":2,"words":6,`,
		`"name":"best","parser":"biaffine","gold_tags":true,"words_per_second":1234,"model_bytes":2500000,`,
		`"name":"worse","parser":null,"gold_tags":null,"words_per_second":null,"model_bytes":null,`,
		`"LAS":{"precision":50,"recall":50,"f1":50}`, `"by_depth":[{"name":"1","gold":2,`,
		`{"gold":"nsubj","system":"obj","count":1}`, `"LAS":{"points":50,"low":50,"high":50,`,
	} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("no %s in\n%s", want, encoded)
		}
	}
}

func TestDisputes(t *testing.T) {
	disputes := example(t).disputes()
	if len(disputes) != 2 || !slices.Equal(disputes[0].marks, []draw.Mark{draw.Differing, draw.Plain, draw.Differing, draw.Plain}) {
		t.Fatalf("%+v", disputes)
	}
	gold := trees("a/2/x b/0/root", "c/2/x d/0/root", "c/2/x d/0/root")
	c := compare(t, gold, System{Name: "split", Sentences: trees("ab/0/root", "c/2/x d/0/root", "c/0/root d/1/x")})
	if disputes = c.disputes(); len(disputes) != 1 || disputes[0].gold != gold[2] {
		t.Errorf("%+v", disputes)
	}
	if !strings.Contains(html(t, c), "split split the text itself") {
		t.Error("no caution about other words")
	}
}

func TestPageStandsAlone(t *testing.T) {
	gold := trees("a/0/root")
	same := System{Name: "same", Sentences: gold}
	for _, c := range []*Comparison{example(t), compare(t, gold, same), compare(t, gold, same, same)} {
		page := html(t, c)
		if found := regexp.MustCompile(`<script|<link|src=|url\(|href="[^#]|ZgotmplZ|NaN|-92233`).FindString(page); found != "" {
			t.Errorf("the page holds %s", found)
		}
	}
	if page := html(t, example(t)); strings.Count(page, "<figure") != 6 || strings.Count(page, `class="matrix"`) != 2 {
		t.Error("a tree or a matrix is missing")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\"><img>\x1b\u202e"
	gold := trees(hostile + "/2/" + hostile + " b/0/root")
	gold[0].Comments = []string{"# sent_id = " + hostile}
	c := compare(t, gold, System{hostile, gold, &Model{Parser: hostile, GoldTags: true}}, System{Name: hostile, Sentences: trees(hostile + "/0/root b/1/" + hostile)})
	c.test = hostile
	page := html(t, c)
	if strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img&gt;") {
		t.Error("markup got into the page")
	}
	for _, text := range []string{page, string(c.Text()), string(Scores{c.systems[1].result, Breakdowns(), true}.Text())} {
		if strings.ContainsAny(text, "\x1b\u202e") {
			t.Errorf("a control character got into %q", text)
		}
	}
}

func TestMatrixIsBounded(t *testing.T) {
	text := "w/0/root"
	for i := range 100 {
		text += " w/1/label" + strconv.Itoa(i)
	}
	result, err := eval.Score(trees(text), trees(text))
	if err != nil {
		t.Fatal(err)
	}
	m := newMatrix(result)
	if last := len(m.labels) - 1; last != maxMatrixLabels || m.labels[last] != otherLabels || m.counts[last][last] != 61 {
		t.Errorf("%+v", m)
	}
}
