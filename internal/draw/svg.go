package draw

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stemma/stemma/data/conllu"
)

// A Mark makes the arc to a word stand out.
type Mark uint8

// The marks. WrongLabel colours only the label.
const (
	Plain Mark = iota
	WrongHead
	WrongLabel
	Differing
)

const (
	ink   = "#1c2330"
	faint = "#5b6577"
	red   = "#c62828"
	blue  = "#1565c0"

	svgStart = `<svg xmlns="http://www.w3.org/2000/svg" font-family="system-ui,sans-serif" font-size="11" text-anchor="middle"`

	// doubtful is the HeadProb under which an arc is dashed.
	doubtful = 0.8

	cornerRadius = 6
	// departure is how far from a word's middle its outgoing arcs start.
	departure = 8
)

// The attributes of a marked arc and of its label.
var styles = [...]struct{ line, label string }{
	Plain:      {},
	WrongHead:  {` stroke="` + red + `" stroke-width="2"`, ` fill="` + red + `" font-weight="bold"`},
	WrongLabel: {"", ` fill="` + red + `" font-weight="bold"`},
	Differing:  {` stroke="` + blue + `" stroke-width="2"`, ` fill="` + blue + `" font-weight="bold"`},
}

// escaper takes printable text, which leaves two characters that XML forbids.
var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\ufffe", `\ufffe`, "\uffff", `\uffff`)

// AppendSVG appends one sentence as an svg element, which is also a valid document and needs a light background.
// The marks are indexed like the words, and may be fewer. An arc with a low HeadProb in MISC is dashed.
// The heads need not form a tree.
func AppendSVG(dst []byte, s *conllu.Sentence, marks []Mark) []byte {
	l := layOutArcs(s)
	return append(l.append(appendSizedStart(dst, l.width, l.height), s, marks), "</svg>\n"...)
}

func appendSizedStart(dst []byte, width, height int) []byte {
	return fmt.Appendf(dst, svgStart+` width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+"\n", width, height)
}

func (l *arcLayout) append(dst []byte, s *conllu.Sentence, marks []Mark) []byte {
	base := l.height - wordsHeight
	markOf := func(i int) Mark {
		if i < len(marks) {
			return marks[i]
		}
		return Plain
	}
	dst = append(dst, `<g fill="none" stroke="`+faint+`" stroke-linejoin="round">`+"\n"...)
	// Marked arcs come last, since arcs from one head share their start.
	for _, marked := range [...]bool{false, true} {
		for i := range l.nodes {
			if style := styles[markOf(i)].line; l.nodes[i].head != conllu.NoHead && marked == (style != "") {
				if isDoubtful(&s.Words[i]) {
					style += ` stroke-dasharray="4 3"`
				}
				dst = l.appendArc(dst, i, base, style)
			}
		}
	}
	dst = append(dst, "</g>\n"+`<g fill="`+faint+`">`+"\n"...)
	for i := range l.nodes {
		n := &l.nodes[i]
		dst = appendText(dst, n.x, base+17, ` font-size="14" fill="`+ink+`"`, n.form)
		dst = appendText(dst, n.x, base+32, ` font-size="10"`, n.tag)
		x := n.x
		if n.head != conllu.NoHead && n.head != i {
			x = (x + l.start(i)) / 2
		}
		dst = append(appendText(dst, x, base-n.level*levelHeight-4, styles[markOf(i)].label, n.label), '\n')
	}
	return append(dst, "</g>\n"...)
}

// direction is 1 if the arc to a word points to the right, and -1 if not.
func (l *arcLayout) direction(i int) int {
	if l.nodes[i].x > l.nodes[l.nodes[i].head].x {
		return 1
	}
	return -1
}

// start is where the arc to a word leaves its head.
func (l *arcLayout) start(i int) int { return l.nodes[l.nodes[i].head].x + departure*l.direction(i) }

func (l *arcLayout) appendArc(dst []byte, i, base int, style string) []byte {
	n := &l.nodes[i]
	y := base - n.level*levelHeight
	if n.head == i {
		dst = fmt.Appendf(dst, `<path d="M%d %d`, n.x, y)
	} else {
		turn := cornerRadius * l.direction(i)
		dst = fmt.Appendf(dst, `<path d="M%d %dV%dq0 %d %d %[4]dH%[6]dq%[5]d 0 %[5]d %[7]d`,
			l.start(i), base, y+cornerRadius, -cornerRadius, turn, n.x-turn, cornerRadius)
	}
	return fmt.Appendf(dst, `V%dm-3-6 3 6 3-6"%s/>`+"\n", base, style)
}

func appendText(dst []byte, x, y int, style string, c cell) []byte {
	if c.text == "" {
		return dst
	}
	if c.rightToLeft {
		style += ` direction="rtl"`
	}
	return fmt.Appendf(dst, `<text x="%d" y="%d"%s>%s</text>`, x, y, style, escaper.Replace(c.text))
}

func isDoubtful(word *conllu.Word) bool {
	value, found := conllu.MiscValue(word.Misc, "HeadProb")
	if !found {
		return false
	}
	probability, err := strconv.ParseFloat(value, 64)
	return err == nil && probability < doubtful
}
