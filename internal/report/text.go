package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/draw"
	"github.com/stemma/stemma/internal/textio"
)

// A summary is a system's headline figures, ready to print.
type summary struct {
	Name, Parser, GoldTags, UAS, LAS, LS, UEM, LEM, Speed, Size string
}

func (s scoredSystem) summary() summary {
	r := s.result
	line := summary{
		Name: s.Name, Parser: "(file)", GoldTags: "unknown", Speed: "-", Size: "-",
		UAS: figure(r.UAS.F1()), LAS: figure(r.LAS.F1()), LS: figure(r.LS.F1()), UEM: figure(r.UEM.F1()), LEM: figure(r.LEM.F1()),
	}
	if m := s.Model; m != nil {
		line.Parser, line.GoldTags = m.Parser, "no"
		line.Speed, line.Size = fmt.Sprintf("%.0f", m.WordsPerSecond), fmt.Sprintf("%.1f MB", float64(m.Bytes)/1e6)
		if m.GoldTags {
			line.GoldTags = "yes"
		}
	}
	return line
}

// cautions names what makes the comparison less than fair.
func (c *Comparison) cautions() []string {
	var cautions []string
	someWithout := slices.ContainsFunc(c.systems, func(s scoredSystem) bool { return s.Model == nil || !s.Model.GoldTags })
	for _, s := range c.systems {
		if s.Model != nil && s.Model.GoldTags && someWithout {
			cautions = append(cautions, s.Name+" read the gold tags, which favours it over a system that predicts its own.")
		}
		if words, sentences := s.result.Words.F1(), s.result.Sentences.F1(); min(words, sentences) < 100 {
			cautions = append(cautions, fmt.Sprintf("%s split the text itself (F1 %.2f on words, %.2f on sentences), and those errors count against it.",
				s.Name, words, sentences))
		}
	}
	return cautions
}

func signed(points float64) string { return fmt.Sprintf("%+.2f", points) }

func interval(d eval.Difference) string { return "[" + signed(d.Low) + ", " + signed(d.High) + "]" }

func pValue(d eval.Difference) string { return fmt.Sprintf("%.4f", d.P) }

// Text returns the comparison as tables for a terminal.
func (c *Comparison) Text() []byte {
	text := fmt.Appendf(nil, "%s: %d sentences, %d words\n\n", textio.Printable(c.test), len(c.gold), c.words())
	rows := [][]string{{"system", "parser", "gold tags", "UAS", "LAS", "LS", "UEM", "LEM", "words/s", "size"}}
	var names []string
	for _, system := range c.systems {
		s := system.summary()
		rows, names = append(rows, []string{s.Name, s.Parser, s.GoldTags, s.UAS, s.LAS, s.LS, s.UEM, s.LEM, s.Speed, s.Size}), append(names, s.Name)
	}
	text = append(draw.AppendTable(text, 3, rows), "LS: label accuracy. UEM, LEM: unlabelled and labelled exact match. Speed is on one thread.\n"...)
	for _, caution := range c.cautions() {
		text = fmt.Appendln(text, textio.Printable(caution))
	}
	if len(c.pairs) > 0 {
		rows = [][]string{{"A", "B", "UAS A-B", "95% interval", "p", "LAS A-B", "95% interval", "p"}}
		for _, p := range c.pairs {
			rows = append(rows, []string{p.A, p.B, signed(p.UAS.Points), interval(p.UAS), pValue(p.UAS), signed(p.LAS.Points), interval(p.LAS), pValue(p.LAS)})
		}
		text = draw.AppendTable(append(text, '\n'), 2, rows)
		text = fmt.Appendf(text, "Paired bootstrap over sentences, %d resamples.\n", eval.Resamples)
	}
	for _, by := range Breakdowns() {
		rows = [][]string{append([]string{"LAS by " + by.title, "words"}, names...)}
		for _, group := range by.compared(c.results()) {
			cells := []string{group.Name, strconv.Itoa(group.Words)}
			for _, value := range group.Figures {
				cells = append(cells, figure(value))
			}
			rows = append(rows, cells)
		}
		text = draw.AppendTable(append(text, '\n'), 1, rows)
	}
	return text
}
