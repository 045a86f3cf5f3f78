package draw

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/transition"
	"github.com/stemma/stemma/tree"
	"github.com/stemma/stemma/tree/treetest"
)

func sentence(heads []int, forms ...string) *conllu.Sentence {
	s := &conllu.Sentence{File: "f", Line: 1}
	for i, head := range heads {
		word := conllu.NewWord("w" + strconv.Itoa(i+1))
		if i < len(forms) {
			word.Form = forms[i]
		}
		word.Head, word.Deprel, word.UPOS, word.Line = head, "d"+strconv.Itoa(i+1), "X", i+1
		s.Words = append(s.Words, word)
	}
	return s
}

func drawTree(t *testing.T, s *conllu.Sentence) string {
	t.Helper()
	text, err := AppendTree(nil, s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func drawTrace(t *testing.T, s *conllu.Sentence, system string) string {
	t.Helper()
	var err error
	if s.Derivation, err = Derive(s, system); err != nil {
		t.Fatal(err)
	}
	text, err := AppendTrace(nil, s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// texts parses a document and returns what its text elements hold.
func texts(t *testing.T, svg []byte) (texts []string) {
	t.Helper()
	inText := false
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && inText {
			texts = append(texts, string(data))
		}
		start, ok := token.(xml.StartElement)
		inText = ok && start.Name.Local == "text"
	}
}

func TestTree(t *testing.T) {
	want := `# w1 w2 w3 w4 w5
  ╭▸┬─ 1  d1  X  w1
─▸┼─│─ 2  d2  X  w2
  │ ╰▸ 3  d3  X  w3
  │    4  d4  X  w4
  ╰──▸ 5  d5  X  w5

`
	if got := drawTree(t, sentence([]int{2, 0, 1, conllu.NoHead, 2})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// readHeads follows the lines of a drawing back from each arrow, as a reader would.
func readHeads(drawing string, words int) []int {
	var rows [][]rune
	for _, line := range strings.Split(drawing, "\n")[1 : words+1] {
		rows = append(rows, []rune(line))
	}
	heads := make([]int, words)
	for i, row := range rows {
		x := slices.Index(row, '▸')
		for x >= 0 && !strings.ContainsRune("╭├╰", row[x]) {
			x--
		}
		if x < 0 {
			continue
		}
		y := i
		for !strings.ContainsRune("╭┬", rows[y][x]) {
			y--
		}
		for !strings.ContainsRune("┬┼┴", rows[y][x]) {
			y++
		}
		heads[i] = y + 1
	}
	return heads
}

func TestEveryTreeCanBeReadBack(t *testing.T) {
	trees, random := treetest.All(5), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		trees = append(trees, treetest.Random(random, 20))
	}
	for _, heads := range trees {
		if drawing := drawTree(t, sentence(heads)); !slices.Equal(readHeads(drawing, len(heads)), heads) {
			t.Fatalf("%v is drawn as\n%s", heads, drawing)
		}
	}
}

func TestTrace(t *testing.T) {
	want := `# I ran
# system: arc-standard
step         stack │ buffer        move
   1        [root] │ I ran         SHIFT
   2      [root] I │ ran           SHIFT
   3  [root] I ran │               LEFT-ARC d1
   4    [root] ran │               ROOT d2

`
	if got := drawTrace(t, sentence([]int{2, 0}, "I", "ran"), ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTraceGivesEachLabelAndOwnsUpToLifting(t *testing.T) {
	for _, heads := range treetest.All(4) {
		for _, system := range []string{"", "arc-standard", "arc-eager", "arc-hybrid", "swap"} {
			trace := drawTrace(t, sentence(heads), system)
			lifts := strings.HasPrefix(system, "arc-") && !tree.IsProjective(heads)
			if strings.Contains(trace, "lifted") != lifts {
				t.Fatalf("%v:\n%s", heads, trace)
			}
			for i := range heads {
				if strings.Count(trace, fmt.Sprintf(" d%d\n", i+1)) != 1 {
					t.Fatalf("%v: no single move for word %d in\n%s", heads, i+1, trace)
				}
			}
		}
	}
}

func TestTraceLinesUp(t *testing.T) {
	columns := map[string]int{"漢字": 4, "❤\ufe0f": 2, "e\u0301": 1, "👩\u200d👩\u200d👧": 2, "🇸🇳": 2, "שלום": 4, "عَرَبي": 4}
	for form, width := range columns {
		got := drawTrace(t, sentence([]int{2, 0}, form, "b"), "")
		plain := strings.Repeat("@", width)
		want := drawTrace(t, sentence([]int{2, 0}, plain, "b"), "")
		if strings.ContainsFunc(form, isRightToLeft) {
			got = strings.Replace(got, form, form+leftToRightMark, 1) // the heading is not in a column
			form += leftToRightMark
		}
		if strings.ReplaceAll(got, form, plain) != want {
			t.Errorf("%q:\n%s", form, got)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\x1b\u202e<&\uffff"
	s := sentence([]int{2, 0}, hostile)
	s.Words[0].Deprel, s.Words[0].UPOS, s.Comments = hostile, hostile, []string{"# sent_id = " + hostile}
	var d Document
	document := d.End(d.Append(nil, s))
	table := AppendTable(nil, 1, [][]string{{hostile}})
	for _, drawing := range []string{drawTree(t, s), drawTrace(t, s, ""), string(document), string(table)} {
		if strings.ContainsAny(drawing, "\x1b\u202e") || !strings.Contains(drawing, `\x1b\u202e`) {
			t.Errorf("%q", drawing)
		}
	}
	const shown = `\x1b\u202e<&\uffff`
	if got, want := texts(t, document), []string{shown + ": " + shown + " w2", shown, shown, shown, "w2", "X", "d2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBrokenTrees(t *testing.T) {
	for _, heads := range [][]int{{2, 1}, {0, 0}, {0, 2}, {0, 9}, {0, -5}} {
		s := sentence(heads)
		_, treeErr := AppendTree(nil, s)
		_, traceErr := Derive(s, "")
		if !errors.As(treeErr, new(*conllu.Error)) || !errors.As(traceErr, new(*conllu.Error)) {
			t.Errorf("%v: %v, %v", heads, treeErr, traceErr)
		}
		if got := texts(t, AppendSVG(nil, s, nil)); len(got) != 6 {
			t.Errorf("%v: SVG holds %q", heads, got)
		}
	}
	s := sentence([]int{0, conllu.NoHead})
	if _, err := Derive(s, ""); err == nil || !strings.HasPrefix(err.Error(), "f:2: word 2 has no HEAD") {
		t.Error(err)
	}
	for _, action := range []int{int(transition.Left), -1, 99} {
		s.Derivation = &conllu.Derivation{System: "swap", Moves: []conllu.Move{{Action: action}}}
		if _, err := AppendTrace(nil, s); err == nil || err.Error() != "f:1: move 1 is not legal in swap" {
			t.Error(err)
		}
	}
}

func TestLongSentencesStayNarrow(t *testing.T) {
	const n = 2000
	chain, flat := make([]int, n), make([]int, n)
	for i := 1; i < n; i++ {
		chain[i], flat[i] = i, 1
	}
	for _, heads := range [][]int{chain, flat, treetest.Random(rand.New(rand.NewPCG(3, 4)), n)} {
		s := sentence(heads, "a"+strings.Repeat("\u0301", 5000))
		for _, drawing := range []string{drawTree(t, s), drawTrace(t, s, "")} {
			for _, line := range strings.Split(drawing, "\n")[2:] {
				if uniseg.StringWidth(line) > 110 || len(line) > 600 {
					t.Fatalf("too long: %s", line)
				}
			}
		}
	}
	if drawing := drawTree(t, sentence(chain)); !strings.Contains(drawing, "d1976 of 1975") {
		t.Error("an arc that has no lane does not name its head")
	}
}

func TestMarks(t *testing.T) {
	s := sentence([]int{2, 0, 2, 2})
	s.Words[1].Misc, s.Words[3].Misc = "HeadProb=0.99", "HeadProb=0.4"
	svg := string(AppendSVG(nil, s, []Mark{WrongHead, WrongLabel, Differing}))
	for part, want := range map[string]int{`stroke="` + red: 1, `fill="` + red: 2, blue: 2, "dasharray": 1, "<path": 4} {
		if got := strings.Count(svg, part); got != want {
			t.Errorf("%s appears %d times, want %d", part, got, want)
		}
	}
}

func TestArcLayout(t *testing.T) {
	l := layOutArcs(sentence([]int{3, 3, 0, 2}))
	var levels []int
	for _, n := range l.nodes {
		levels = append(levels, n.level)
	}
	if !slices.Equal(levels, []int{2, 1, 4, 3}) {
		t.Errorf("levels %v", levels)
	}
	if l = layOutArcs(sentence([]int{0, 1}, "שלום", "עולם")); l.nodes[0].x < l.nodes[1].x {
		t.Error("a Hebrew sentence starts at the left")
	}
}

func TestDocumentOfAnyLength(t *testing.T) {
	s := sentence([]int{2, 0, 2, 2, 2, 2, 2, 2})
	for _, count := range []int{0, 2, 2500} {
		var d Document
		var svg []byte
		for range count {
			svg = d.Append(svg, s)
		}
		if streamed := len(svg) > 0; streamed != (count == 2500) {
			t.Errorf("%d sentences: streamed is %v", count, streamed)
		}
		svg = d.End(svg)
		if got := len(texts(t, svg)); got != count*25 || bytes.Count(svg, []byte("<svg")) != 1 {
			t.Errorf("%d sentences: %d texts", count, got)
		}
	}
}

func TestCellsAreCutBetweenCharacters(t *testing.T) {
	for text, want := range map[string]string{"abcd": "abcd", "abcde": "abc…", "漢字": "漢字", "漢字a": "漢…", "abe\u0301cd": "abe\u0301…"} {
		if got := newCell(text, 4); got.text != want || got.width != uniseg.StringWidth(want) {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestTable(t *testing.T) {
	got := string(AppendTable(nil, 1, [][]string{{"name", "n"}, {"漢", "100"}}))
	if want := "name    n\n漢    100\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
