package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/draw"
)

func readSentence(text string) *stemma.Sentence {
	return must(conllu.NewReader(strings.NewReader(text), "").Read())
}

func TestTreesOfTwoModels(t *testing.T) {
	r := start(t)
	const text = "The dog saw a cat in the garden"
	readings := func(other string) []reading {
		return decode[[]reading](t, r.postJSON("/page/trees", map[string]string{"text": text, "other": other}))
	}
	for _, other := range []string{"graph", "<b>moves", "tagged"} {
		both := readings(other)
		var all strings.Builder
		for i, tree := range both[0].Trees {
			all.WriteString(tree.CoNLLU)
			a, b := readSentence(tree.CoNLLU), readSentence(both[1].Trees[i].CoNLLU)
			differences := 0
			for j, word := range a.Words {
				if word.Head != b.Words[j].Head || word.Deprel != b.Words[j].Deprel {
					differences++
				}
			}
			if marked := strings.Count(tree.SVG, `stroke-width="2"`); tree.Differences != differences || marked != differences {
				t.Errorf("%s: %d differences counted and %d marked, want %d", other, tree.Differences, marked, differences)
			}
		}
		expectEqual(t, all.String(), infer(t, stemma.Options{Confidence: true}, stemma.Text, text, asCoNLLU))
	}
	expect(t, r.post("/page/trees", prose(2*maxPageBytes)), http.StatusRequestEntityTooLarge, "the page takes up to")
	expect(t, r.post("/page/moves", prose(12)), http.StatusBadRequest, "makes no moves")
	expect(t, r.postJSON("/page/moves", map[string]string{"model": "<b>moves"}), http.StatusBadRequest, "one sentence")
}

func TestReplayBuildsTheTree(t *testing.T) {
	const rows = "1\tI\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tsaw\t_\t_\t_\t_\t0\troot\t_\t_\n3\tit\t_\t_\t_\t_\t2\tobj\t_\t_\n"
	for _, system := range []string{"arc-standard", "arc-eager", "arc-hybrid", "swap"} {
		sentence := readSentence(rows)
		sentence.Derivation = must(draw.Derive(sentence, system))
		d := must(replay(sentence))
		expectEqual(t, string(sentence.Append(nil)), rows+"\n")
		for arcs, drawing := range d.Drawings {
			if strings.Count(drawing, "<path") != arcs {
				t.Errorf("%s: drawing %d is\n%s", system, arcs, drawing)
			}
		}
		if system == "arc-standard" {
			expectEqual(t, fmt.Sprint(d.States), "[{[0] [1 2 3] 0 SHIFT} {[0 1] [2 3] 0 SHIFT} {[0 1 2] [3] 0 LEFT-ARC nsubj} "+
				"{[0 2] [3] 1 SHIFT} {[0 2 3] [] 1 RIGHT-ARC obj} {[0 2] [] 2 ROOT root} {[0] [] 3 }]")
		}
	}
}
