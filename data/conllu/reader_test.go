package conllu

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// tabs lets the tests write columns with "·".
func tabs(text string) string { return strings.ReplaceAll(text, "·", "\t") }

var (
	first = tabs(`# sent_id = a
# text = Où's 1 000?
1-2·Où's·_·_·_·Typo=Yes·_·_·_·TokenRange=0:4
1·Où·où·ADV·_·_·0·root·0:root·HeadProb=0.75|LabelProb=NaN
2·'s·be·AUX·_·_·1·cop·1:cop·_
2.1·is·be·AUX·_·_·_·_·1:conj·_
3·1 000·_·NUM·_·A=b·1·nsubj·1:nsubj·SpaceAfter=No
4·?·?·PUNCT·_·_·_·_·_·Bare|Note=a=b c

`)
	second = tabs(`#bare
1·#·_·_·_·_·2·dep·_·_
2·_·_·_·_·_·0·ROOT·_·_
3·"·_·_·_·_·2·dep·_·_

`)
	clean = first + second
)

func readAll(text string) ([]*Sentence, error) {
	var sentences []*Sentence
	for r := NewReader(strings.NewReader(text), "f"); ; {
		s, err := r.Read()
		if errors.Is(err, io.EOF) {
			return sentences, nil
		} else if err != nil {
			return sentences, err
		}
		sentences = append(sentences, s)
	}
}

func writeAll(t testing.TB, sentences []*Sentence) string {
	var out strings.Builder
	w := NewWriter(&out)
	for _, s := range sentences {
		if err := w.Write(s); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func blocks(text string) []Block {
	var all []Block
	for r := NewReader(strings.NewReader(text), "f"); ; {
		block, err := r.ReadBlock()
		if err != nil {
			return all
		}
		all = append(all, block)
	}
}

func faults(text string) []string {
	var messages []string
	for _, block := range blocks(text) {
		for _, fault := range block.Faults() {
			messages = append(messages, fault.Error())
		}
	}
	return messages
}

func TestOtherWaysToSaveAFile(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                 clean,
		"CRLF and BOMs":         strings.ReplaceAll("\ufeff"+first+"\ufeff"+second, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"no final line break":   strings.TrimRight(clean, "\n"),
		"extra blank lines":     "\n\n" + first + " \n\t\n" + second + "\n",
		"trailing spaces":       strings.ReplaceAll(clean, "\n", " \n"),
		"padded with tabs":      strings.ReplaceAll(clean, "\n", strings.Repeat("\t", 9)+"\n"),
		"no blank line between": strings.ReplaceAll(clean, "\n\n", "\n"),
	} {
		sentences, err := readAll(text)
		if got := writeAll(t, sentences); got != clean || err != nil || faults(text) != nil {
			t.Errorf("%s: %v, %v\n%s", name, err, faults(text), got)
		}
	}
}

func TestBlocks(t *testing.T) {
	got := blocks("\n" + second[:len(second)-1] + first[:len(first)-1] + second[len("#bare\n"):])
	want := []Block{{second[:len(second)-1], "f", 2, 3}, {first[:len(first)-1], "f", 6, 6}, {second[6 : len(second)-1], "f", 14, 3}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	// The error stands for input that has not arrived yet.
	r := NewReader(io.MultiReader(strings.NewReader(second), iotest.ErrReader(io.ErrNoProgress)), "f")
	r.StartAt(100)
	if s, err := r.Read(); err != nil || s.Line != 100 || s.Words[2].Line != 103 {
		t.Errorf("got %+v, %v", s, err)
	}
}

// Each change is one mistake, and must be reported once.
func TestFormatFaults(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"·cop·1:cop·_", "·cop·_", "f:5: 9 columns, 10 expected"},
		{"1:cop·_", "1:cop·_·x", "f:5: 11 columns, 10 expected"},
		{"2·'s·be·AUX·_·_·1·cop·1:cop·_", "2 's be AUX _ _ 1 cop _ _", "f:5: 1 column, 10 expected; spaces were used in place of tabs"},
		{"2·'s·be·AUX·_·_·1·cop·1:cop·_", "2;'s;be;AUX;_;_;1;cop;_;_", "f:5: 1 column, 10 expected; semicolons"},
		{"·'s·", "··", "f:5: FORM is empty"},
		{"'s·be", "'s·", "f:5: LEMMA is empty"},
		{"·NUM·", "·NUM ·", `f:7: UPOS "NUM " starts or ends with a space`},
		{"·où·", "·o\xf9·", "f:4: invalid UTF-8 (byte 0xF9)"},
		{"·1·cop", "·5·cop", "f:5: HEAD 5 in a sentence of 4 words"},
		{"·1·cop", "·-1·cop", "f:5: HEAD -1 is not 0 or a word ID"},
		{"·1·cop", "·1.0·cop", `f:5: HEAD "1.0" is not 0 or a word ID`},
		{"·1·cop", "·\x1b[m·cop", `f:5: HEAD "\x1b[m" is not a number`},
		{"3·1 000", "7·1 000", "f:7: ID 7 where 3 was expected"},
		{"4·?", "5·?", "f:8: ID 5 where 4 was expected"},
		{"1-2·", "02-Jan·", "turned it into a date"},
		{"1-2·", "1/2/2026·", "turned it into a date"},
		{"1-2·", "2-3·", "f:3: range 2-3 stands before word 1"},
		{"1-2·", "1-0·", "f:3: range 1-0 ends before it starts"},
		{"1-2·", "1-5·", "f:3: range 1-5 in a sentence of 4 words"},
		{"2·'s", "2-3·x·_·_·_·_·_·_·_·_\n2·'s", "f:5: range 2-3 overlaps the range on line 3"},
		{"2.1·", "2.2·", "f:6: empty node 2.2 where 2.1 was expected"},
		{"2.1·", "3-4·x·_·_·_·_·_·_·_·_\n2.1·", "f:7: empty node 2.1 stands between a range and its first word"},
		{"4·?", "# note\n4·?", "f:8: a comment after a word line"},
		{"#bare", `"# text = a, b"···`, "f:10: the comment is in quotation marks"},
		{`3·"·`, `3·""""·`, "f:13: FORM \"\\\"\\\"\\\"\\\"\" is in quotation marks"},
		{"A=b", `"A=b,c"`, "f:7: FEATS"},
		{"b c\n\n#bare", "b c# sent_id = b", "f:8: a comment is joined to the end of the line"},
		{"#bare", "Sheet 1", `f:10: 1 column, 10 expected; "Sheet 1" is neither`},
		{second, second + "# the end\n", "f:15: comments with no word lines"},
		{second, "0.1·x·_·_·_·_·_·_·_·_", "f:10: the sentence has no words"},
	} {
		text := strings.Replace(clean, tabs(test.old), tabs(test.new), 1)
		_, err := readAll(text)
		if all := faults(text); err == nil || !strings.Contains(err.Error(), test.want) || !slices.Equal(all, []string{err.Error()}) {
			t.Errorf("%q: got %v and %q, want %s", test.new, err, all, test.want)
		}
	}
}

func TestStrayBlankLine(t *testing.T) {
	got := faults(strings.Replace(withArcs("3 3 0"), "\n3", "\n\n3", 1))
	if len(got) != 3 || slices.ContainsFunc(got, func(fault string) bool { return !strings.Contains(fault, "stray blank line") }) {
		t.Errorf("got %q", got)
	}
}

func TestQuotedFormInTextIsAToken(t *testing.T) {
	if _, err := readAll(tabs("# text = a\",\"\n1·\",\"·\",\"·_·_·_·0·root·_·_")); err != nil {
		t.Error(err)
	}
}

// withArcs makes a sentence from items "head" or "head:label".
func withArcs(arcs string) string {
	var text strings.Builder
	for i, arc := range strings.Fields(arcs) {
		head, label, _ := strings.Cut(arc+":dep", ":")
		fmt.Fprintf(&text, "%d\tw\t_\t_\t_\t_\t%s\t%s\t_\t_\n", i+1, head, strings.TrimSuffix(label, ":dep"))
	}
	return text.String()
}

func TestTreeFaults(t *testing.T) {
	for arcs, want := range map[string][]string{
		"2 0 2":       nil,
		"_ _ 2":       nil,
		"_:root 1":    nil,
		"0 1:ROOT":    {"f:2: word 2 has DEPREL ROOT but HEAD 1"},
		"0 1 0":       {"f:3: two roots, words 1 and 3 (lines 1 and 3)"},
		"0 _:root":    {"f:2: two roots, words 1 and 2 (lines 1 and 2)"},
		"_ 2":         {"f:2: word 2 is its own head"},
		"2 1":         {"f:1: no root: no word has HEAD 0", "f:1: cycle between words 1 and 2 (lines 1 and 2)"},
		"0 5 4 5 3 6": {"f:3: cycle between words 3, 4 and 5 (lines 3, 4 and 5)", "f:6: word 6 is its own head"},
	} {
		sentences, err := readAll(withArcs(arcs))
		if err != nil {
			t.Fatal(err)
		}
		err = sentences[0].CheckTree()
		if got := faults(withArcs(arcs)); !slices.Equal(got, want) || (err == nil) != (want == nil) || err != nil && err.Error() != want[0] {
			t.Errorf("%s: got %v and %q, want %q", arcs, err, got, want)
		}
	}
}

func TestManyFaults(t *testing.T) {
	text := withArcs("x 9 3 0:root -2:") + "\n" + second
	if got := faults(text); len(got) != 5 {
		t.Errorf("got %q", got)
	}
	s, err := blocks(text)[0].ParseIgnoringArcs()
	if err != nil || !slices.Equal(s.Heads(), []int{NoHead, NoHead, 3, 0, NoHead}) {
		t.Errorf("ignoring arcs gives %+v, %v", s, err)
	}
	r := NewReader(strings.NewReader(text), "f")
	if _, err := r.Read(); err == nil {
		t.Error("no fault")
	}
	if s, err := r.Read(); err != nil || s.Line != 7 {
		t.Errorf("after a fault: %+v, %v", s, err)
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestLimits(t *testing.T) {
	if _, err := readAll(withArcs(strings.Repeat("_ ", MaxWords))); err != nil {
		t.Error(err)
	}
	if got := faults(withArcs(strings.Repeat("_ ", MaxWords+1)) + "\n" + second); len(got) != 1 || !strings.Contains(got[0], "f:1: the sentence has more than the limit of 5000 words") {
		t.Errorf("got %q", got)
	}
	if _, err := readAll("# global.columns = " + strings.Join(columnNames[:], " ") + "\n" + clean); err != nil {
		t.Error(err)
	}
	for input, want := range map[endless]string{
		"row\n": "limit of 5000 words", endless(strings.Repeat("#", 99) + "\n"): "limit of 16 MiB", "# global.columns = ID FORM UPOS\n": "CoNLL-U Plus",
	} {
		r := NewReader(input, "f")
		if _, err := r.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", input, err)
		}
		_, err := r.Read()
		if _, skippable := errors.AsType[*Error](err); skippable || err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%q, read again, gives %v", input, err)
		}
	}
}

func TestSniff(t *testing.T) {
	// "¦" follows the byte that decides.
	for marked, want := range map[string]bool{
		"\ufeff# a\r\n\r\n1·The·the·¦DET":  true,
		"1-2·du·_·¦_":                      true,
		"\"# a, b\"\n02-Jan·du·_·_·¦_":     true,
		"1 The the DET _ _ 2 det _ _\n¦":   true,
		"1,The,the,DET,_,_,2,det,_,_\n¦":   true,
		"# sent_id = 1\n\nT¦ype":           false,
		"1·A numbered line.\n¦":            false,
		"1 2 3 4 5 6 7 8 9 10\n¦":          false,
		"\"H¦i\"":                          false,
		"2024-01-02·a·table·of·prose\n¦ab": false,
	} {
		before, after, _ := strings.Cut(tabs(marked), "¦")
		text := []byte(before + after)
		for n := len("\ufeff"); n <= len(text); n++ {
			if got, decided := Sniff(text[:n]); decided != (n >= len(before)) || decided && got != want {
				t.Errorf("Sniff(%q) = %v, %v", text[:n], got, decided)
			}
		}
	}
	for n := range len("\ufeff") {
		if _, decided := Sniff([]byte("\ufeff"[:n])); decided {
			t.Errorf("%d bytes of a byte-order mark decide", n)
		}
	}
}
