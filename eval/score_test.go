package eval

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stemma/stemma/data/conllu"
)

// treebank spells out sentences written as "form/head/label ...". "2-3=form" is a multiword token.
func treebank(sentences ...string) string {
	var text strings.Builder
	for _, sentence := range sentences {
		id := 0
		for item := range strings.SplitSeq(sentence, " ") {
			if ids, form, isRange := strings.Cut(item, "="); isRange {
				fmt.Fprintf(&text, "%s\t%s\t_\t_\t_\t_\t_\t_\t_\t_\n", ids, form)
				continue
			}
			id++
			cells := strings.Split(item, "/")
			fmt.Fprintf(&text, "%d\t%s\t%[2]s\tX\t_\t_\t%s\t%s\t_\t_\n", id, cells[0], cells[1], cells[2])
		}
		text.WriteString("\n")
	}
	return text.String()
}

func scoreTexts(gold, system string) (*Result, error) {
	return ScoreStreams(conllu.NewReader(strings.NewReader(gold), "g.conllu"), conllu.NewReader(strings.NewReader(system), "s.conllu"))
}

func mustScore(t testing.TB, gold, system string) *Result {
	t.Helper()
	result, err := scoreTexts(gold, system)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMetrics(t *testing.T) {
	tests := []struct {
		name, gold, system string
		want               map[string][3]int // correct, gold, system
	}{
		{"heads and labels",
			treebank("the/2/det cat/3/nsubj:pass sat/0/root ./3/punct", "go/0/root on/1/advmod", "hi/0/root"),
			treebank("the/3/det cat/3/nsubj sat/0/root ./3/punct", "go/0/root on/1/obj", "hi/0/root"),
			map[string][3]int{"UAS": {6, 7, 7}, "LAS": {5, 7, 7}, "LS": {6, 7, 7}, "CLAS": {4, 5, 5}, "MLAS": {2, 5, 5},
				"BLEX": {4, 5, 5}, "UEM": {2, 3, 3}, "LEM": {1, 3, 3}}},
		{"other tokens and sentences",
			treebank("a/0/root bc/1/obj", "d/0/root"), treebank("a/0/root b/1/obj c/1/obj d/1/conj"),
			map[string][3]int{"Tokens": {2, 3, 4}, "Sentences": {0, 2, 1}, "Words": {2, 3, 4}, "UAS": {1, 3, 4}, "UEM": {0, 2, 1}}},
		{"multiword tokens align by form",
			treebank("1-2=Du De/3/case le/3/det pain/0/root"), treebank("1-3=Du de/4/case x/4/det LE/4/det pain/0/root"),
			map[string][3]int{"Tokens": {2, 2, 2}, "Words": {3, 3, 4}, "LAS": {3, 3, 4}, "MLAS": {0, 1, 1}, "LEM": {0, 1, 1}}},
		{"a word left over from the sentence before aligns, as in the official scorer",
			treebank("abc/0/root", "1-2=de c/0/root x/1/obj"), treebank("a/0/root b/1/obj c/1/obj", "de/0/root"),
			map[string][3]int{"Words": {1, 3, 4}}},
		{"spaces and normalization do not matter",
			treebank("caf\u00e9/0/root 1\u00a0000/1/nummod"), treebank("cafe\u0301/0/root 1000/1/nummod"),
			map[string][3]int{"LAS": {2, 2, 2}, "Lemmas": {1, 2, 2}}},
		{"gold gaps are left out",
			treebank("a/_/_ b/0/root c/2/obj", "d/_/_"), treebank("a/2/det b/0/root c/2/obj", "d/0/root"),
			map[string][3]int{"Words": {4, 4, 4}, "LAS": {2, 2, 2}, "MLAS": {2, 2, 2}, "LEM": {1, 1, 1}}},
		{"system gaps and extra roots are wrong",
			treebank("a/2/det b/0/root c/2/obj"), treebank("a/_/_ b/0/root c/0/root"), map[string][3]int{"UAS": {1, 3, 3}}},
		{"nothing", "", "", map[string][3]int{"LAS": {}}},
	}
	for _, test := range tests {
		for _, row := range mustScore(t, test.gold, test.system).Metrics() {
			m := row.Metric
			if want, ok := test.want[row.Name]; ok && want != [3]int{m.Correct, m.Gold, m.System} || m.Correct != m.SystemCorrect {
				t.Errorf("%s: %s = %+v, want %v", test.name, row.Name, m, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	one, two := treebank("a/0/root b/1/obj"), treebank("a/0/root b/1/obj", "c/0/root")
	const differs = "the text differs from the gold text: "
	for _, test := range [][3]string{
		{two, treebank("ab/0/root x/1/obj"), `s.conllu:2: ` + differs + `"x" here, but "c" at g.conllu:4`},
		{two, one, `s.conllu:2: ` + differs + `the end of the file here, but "c" at g.conllu:4`},
		{one, two, `s.conllu:4: ` + differs + `"c" here, but the end of the file at g.conllu:2`},
		{one, "", `system: ` + differs + `the end of the file here, but "a b" at g.conllu:1`},
		{one, treebank("a/2/obj b/1/obj"), "s.conllu:1: "},
		{treebank("\u00a0/0/root"), one, "g.conllu:1: FORM holds nothing but spaces"},
		{one, "1\ta\n", "s.conllu:1: 2 columns"},
	} {
		if _, err := scoreTexts(test[0], test[1]); err == nil || !strings.HasPrefix(err.Error(), test[2]) {
			t.Errorf("got %v, want %s", err, test[2])
		}
	}
}

func TestBreakdowns(t *testing.T) {
	r := mustScore(t,
		treebank("a/2/nsubj b/0/root c/2/advmod d/1/acl"), // the arc to d is non-projective
		treebank("a/2/obj b/0/root c/2/advmod d/2/acl"))
	got := []Group{r.ByRelation[2], r.ByArcLength[1], r.ByArcLength[2], r.BySentenceLength[0], r.ByDepth[1], r.ByProjectivity[1]}
	want := []Group{
		{"nsubj", Metric{1, 0, 1, 0}, Metric{1, 0, 0, 0}},
		{"1", Metric{2, 2, 2, 2}, Metric{2, 2, 1, 1}},
		{"2", Metric{0, 1, 0, 0}, Metric{0, 1, 0, 0}},
		{"1-10", Metric{4, 4, 3, 3}, Metric{4, 4, 2, 2}},
		{"2", Metric{2, 3, 2, 2}, Metric{2, 3, 1, 1}},
		{"non-projective", Metric{1, 0, 0, 0}, Metric{1, 0, 0, 0}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("groups = %v, want %v", got, want)
	}
	if want := []Confusion{{"acl", "acl", 1}, {"advmod", "advmod", 1}, {"nsubj", "obj", 1}, {"root", "root", 1}}; !reflect.DeepEqual(r.Confusions, want) {
		t.Errorf("confusions = %v", r.Confusions)
	}
	if want := []SentenceCounts{{4, 4, 3, 2}}; !reflect.DeepEqual(r.PerSentence, want) {
		t.Errorf("per sentence = %v", r.PerSentence)
	}
	if f1 := (Metric{Gold: 4, System: 2, Correct: 1, SystemCorrect: 2}).F1(); f1 != 40 {
		t.Errorf("F1 of precision 100 and recall 25 = %v", f1)
	}
}

func TestJSON(t *testing.T) {
	r := mustScore(t, treebank("a/0/root bc/1/obj"), treebank("a/0/root b/1/obj c/1/obj"))
	text, err := json.Marshal(r)
	var got map[string]map[string]float64
	if err != nil || json.Unmarshal(text, &got) != nil || len(got) != 16 {
		t.Fatalf("%s, %v", text, err)
	}
	for _, row := range r.Metrics() {
		if m := row.Metric; !reflect.DeepEqual(got[row.Name], map[string]float64{"precision": m.Precision(), "recall": m.Recall(), "f1": m.F1()}) {
			t.Errorf("%s = %v", row.Name, got[row.Name])
		}
	}
	if got["LAS"]["f1"] != 40 || got["LAS"]["recall"] != 50 {
		t.Errorf("LAS = %v", got["LAS"])
	}
}

// With two-word sentences that are all right or all wrong, the normal approximation is the slow twin.
func TestBootstrap(t *testing.T) {
	const n, right, wrong = 400, "a/0/root b/1/obj", "a/2/obj b/0/root"
	system := func(from, to int) string {
		return strings.Repeat(treebank(right), from) + strings.Repeat(treebank(wrong), to-from) + strings.Repeat(treebank(right), n-to)
	}
	gold := system(0, 0)
	a, b := mustScore(t, gold, system(0, 40)), mustScore(t, gold, system(40, 100))
	got, err := Bootstrap(a, b, 1)
	if err != nil {
		t.Fatal(err)
	}
	deviation := 100 * math.Sqrt((0.25-0.05*0.05)/n)
	d := got.LAS
	if math.Abs(d.Points-5) > 1e-9 || math.Abs(d.Low-(5-1.96*deviation)) > 0.3 || math.Abs(d.High-(5+1.96*deviation)) > 0.3 ||
		math.Abs(d.P-math.Erfc((5-0.125)/deviation/math.Sqrt2)) > 0.01 {
		t.Errorf("difference = %+v", d)
	}
	if again, _ := Bootstrap(a, b, 1); again != got {
		t.Errorf("the same seed gave %v and %v", got, again)
	}
	if same, _ := Bootstrap(a, a, 1); same.UAS != (Difference{P: 1}) {
		t.Errorf("a system against itself: %+v", same.UAS)
	}
	if _, err := Bootstrap(a, mustScore(t, treebank(right), treebank(right)), 1); err == nil {
		t.Error("results on different gold sentences were compared")
	}
}
