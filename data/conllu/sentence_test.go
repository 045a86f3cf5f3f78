package conllu

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestSentence(t *testing.T) {
	sentences, err := readAll(first)
	if err != nil {
		t.Fatal(err)
	}
	s := sentences[0]
	if want := (Word{"1 000", "_", "NUM", "_", "A=b", 1, "nsubj", "1:nsubj", "SpaceAfter=No", 7}); s.Words[2] != want {
		t.Errorf("word 3 = %+v", s.Words[2])
	}
	want := []Token{{"Où's", "TokenRange=0:4", 1, 2}, {"1 000", "SpaceAfter=No", 3, 3}, {"?", "Bare|Note=a=b c", 4, 4}}
	if got := slices.Collect(s.Tokens()); !slices.Equal(got, want) {
		t.Errorf("tokens = %v", got)
	}
	clone := s.Clone()
	clone.Comments[1] = "# text_en = other"
	if clone.Text() != "Où's 1 000?" {
		t.Errorf("rebuilt text = %q", clone.Text())
	}
	clone.Words[0].Head, clone.Ranges[0].Form, clone.EmptyNodes[0].Row = 2, "x", "x"
	if got := string(s.Append(nil)); got != first {
		t.Errorf("changing the clone changed the sentence:\n%s", got)
	}
}

func TestMisc(t *testing.T) {
	for _, test := range [][3]string{ // MISC, the value of Key, MISC after setting it
		{"_", "absent", "Key=new"},
		{"Keys=1|AKey=2||B=Key", "absent", "Keys=1|AKey=2||B=Key|Key=new"},
		{"A|Key=a=b c|Z=1", "a=b c", "A|Key=new|Z=1"},
		{"Key|A", "", "Key=new|A"},
	} {
		value, ok := MiscValue(test[0], "Key")
		if !ok {
			value = "absent"
		}
		if got := [3]string{test[0], value, SetMisc(test[0], "Key", "new")}; got != test {
			t.Errorf("got %q, want %q", got, test)
		}
	}
}

func TestJSON(t *testing.T) {
	sentences, _ := readAll(first)
	const want = `{"sent_id":"a","text":"Où's 1 000?","comments":["# sent_id = a","# text = Où's 1 000?"],"words":[` +
		`{"id":1,"form":"Où","lemma":"où","upos":"ADV","xpos":null,"feats":null,"head":0,"deprel":"root","deps":"0:root","misc":"HeadProb=0.75|LabelProb=NaN","start":0,"end":4,"head_prob":0.75},` +
		`{"id":2,"form":"'s","lemma":"be","upos":"AUX","xpos":null,"feats":null,"head":1,"deprel":"cop","deps":"1:cop","misc":null,"start":0,"end":4},` +
		`{"id":3,"form":"1 000","lemma":null,"upos":"NUM","xpos":null,"feats":"A=b","head":1,"deprel":"nsubj","deps":"1:nsubj","misc":"SpaceAfter=No"},` +
		`{"id":4,"form":"?","lemma":"?","upos":"PUNCT","xpos":null,"feats":null,"head":null,"deprel":null,"deps":null,"misc":"Bare|Note=a=b c"}],` +
		`"multiword_tokens":[{"first":1,"last":2,"form":"Où's","misc":"TokenRange=0:4","start":0,"end":4}],` +
		`"empty_nodes":[{"id":"2.1","form":"is","lemma":"be","upos":"AUX","xpos":null,"feats":null,"head":null,"deprel":null,"deps":"1:conj","misc":null}]}` + "\n"
	if got := string(sentences[0].AppendJSON(nil)); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestUnreadable(t *testing.T) {
	s := Sentence{Unreadable: "1 \"a\\\x1b</b>\xe9\u2028😀\n", Words: []Word{{Form: "ignored"}}}
	if got := string(s.Append(nil)); got != s.Unreadable+"\n" {
		t.Errorf("got %q", got)
	}
	var got map[string]string
	line := s.AppendJSON(nil)
	if err := json.Unmarshal(line, &got); err != nil || got["unreadable"] != strings.ToValidUTF8(s.Unreadable, "\ufffd") ||
		strings.ContainsAny(string(line), "\x1b<\u2028") {
		t.Errorf("got %s, %v", line, err)
	}
}

func TestReadAfterWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cells := []string{"_", "#", "a b", "1", "é", "日本", `"`, "A=b|C", "\x00", "-", "\u00a0", "\u2028"}
	cell := func() string { return cells[random.IntN(len(cells))] }
	for range 500 {
		s := &Sentence{File: "f", Line: 1}
		line, n := 0, 1+random.IntN(12)
		for range random.IntN(3) {
			s.Comments, line = append(s.Comments, "#"+cell()), line+1
		}
		for id, rangeEnd := 0, 0; id <= n; id++ {
			if id > rangeEnd && id < n && random.IntN(4) == 0 {
				rangeEnd = min(n, id+1+random.IntN(2))
				s.Ranges, line = append(s.Ranges, Range{First: id, Last: rangeEnd, Form: cell(), Misc: cell()}), line+1
			}
			if id > 0 {
				line++
				s.Words = append(s.Words, Word{cell(), cell(), cell(), cell(), cell(), random.IntN(n+2) - 1, cell(), cell(), cell(), line})
			}
			for node := 1; random.IntN(6) == 0; node++ {
				s.EmptyNodes, line = append(s.EmptyNodes, EmptyNode{id, fmt.Sprintf("%d.%d\tx\t%s\t_", id, node, allGaps)}), line+1
			}
		}
		text := string(s.Append(nil))
		if got, err := readAll(text); err != nil || len(got) != 1 || !reflect.DeepEqual(got[0], s) {
			t.Fatalf("%v on\n%s", err, text)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{clean, withArcs("2 1 x 9"), "\xff\xfe1\x00\t\x00", "#\r\r1-2\t\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Sniff([]byte(text))
		for _, block := range blocks(text) {
			s, err := block.Parse()
			if (len(block.Faults()) == 0) != (err == nil && s.CheckTree() == nil) {
				t.Fatalf("Parse gives %v, but Faults %v", err, block.Faults())
			}
			// The blank line keeps a comment with NULs from being the first bytes, where it would be refused as UTF-16.
			if s, err = block.ParseIgnoringArcs(); err != nil {
				s = &Sentence{Unreadable: block.Text}
			} else if written := s.Append(nil); !slices.EqualFunc(blocks("\n"+string(written)), []*Sentence{s}, writesTheSame) {
				t.Fatalf("%q does not read back", written)
			}
			if line := s.AppendJSON(nil); !json.Valid(line) {
				t.Fatalf("invalid JSON: %s", line)
			}
		}
	})
}

func writesTheSame(block Block, s *Sentence) bool {
	again, err := block.ParseIgnoringArcs()
	return err == nil && slices.Equal(again.Append(nil), s.Append(nil))
}
