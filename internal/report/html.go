package report

import (
	_ "embed"
	"html/template"
	"io"
	"math"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/draw"
	"github.com/stemma/stemma/internal/textio"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// A page is all that the template shows.
type page struct {
	Style                       template.CSS
	Test                        string
	Sentences, Words, Resamples int
	Systems                     []pageSystem
	Cautions                    []string
	Forest                      forest
	LineCharts, StripCharts     []*chart
	ReadableWords               int
	Disputes                    []pageDispute
}

type pageSystem struct {
	summary
	style
	// LASBar and SpeedBar are the lengths of bars, out of 100.
	LASBar, SpeedBar int
	Labels           []string
	Matrix           [][]matrixCell
	Mistakes         []eval.Confusion
}

type matrixCell struct {
	Count int
	// Heat grades a mistake from 1 to heatGrades, and is 0 for other cells.
	Heat int
}

const heatGrades = 5

type pageDispute struct {
	ID, Text     string
	Line         int
	Count, Words int
	Long         bool
	Gold         template.HTML
	Parses       []pageParse
}

type pageParse struct {
	Wrong   int
	Drawing template.HTML
}

// WriteHTML writes the comparison as one page that needs no script and no other file.
func (c *Comparison) WriteHTML(w io.Writer) error {
	// The template is parsed here, so that other commands do not pay for it at start-up.
	t, err := template.New("page").Funcs(template.FuncMap{
		"text": textio.Printable, "figure": figure, "signed": signed, "interval": interval, "p": pValue,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Style: template.CSS(pageStyle), Test: c.test, Sentences: len(c.gold), Words: c.words(), Resamples: eval.Resamples,
		Systems: c.pageSystems(), Cautions: c.cautions(), Forest: c.forest(), ReadableWords: readableWords,
		LineCharts:  []*chart{c.lineChart(byDistance), c.lineChart(byLength), c.lineChart(byDepth)},
		StripCharts: []*chart{c.stripChart(byProjectivity), c.stripChart(byRelation)},
	}
	for _, d := range c.disputes() {
		p.Disputes = append(p.Disputes, d.drawn())
	}
	return t.Execute(w, p)
}

func (c *Comparison) pageSystems() []pageSystem {
	// All the systems share the scales of speed and of heat.
	fastest, worst := 1.0, 1
	for _, s := range c.systems {
		if s.Model != nil {
			fastest = max(fastest, s.Model.WordsPerSecond)
		}
		if wrong := mistakes(s.result); len(wrong) > 0 {
			worst = max(worst, wrong[0].Count)
		}
	}
	systems := make([]pageSystem, len(c.systems))
	for i, s := range c.systems {
		m := newMatrix(s.result)
		systems[i] = pageSystem{
			summary: s.summary(), style: styleOf(i), LASBar: int(s.result.LAS.F1()),
			Labels: m.labels, Matrix: m.shaded(worst), Mistakes: mistakes(s.result),
		}
		if s.Model != nil {
			systems[i].SpeedBar = int(math.Ceil(100 * s.Model.WordsPerSecond / fastest))
		}
	}
	return systems
}

// shaded grades each mistake by the square root of its share of the worst, which keeps the rare ones visible.
func (m matrix) shaded(worst int) [][]matrixCell {
	cells := make([][]matrixCell, len(m.counts))
	for gold, counts := range m.counts {
		for system, count := range counts {
			cell := matrixCell{Count: count}
			if gold != system {
				cell.Heat = min(heatGrades, int(math.Ceil(heatGrades*math.Sqrt(float64(count)/float64(worst)))))
			}
			cells[gold] = append(cells[gold], cell)
		}
	}
	return cells
}

func (d *dispute) drawn() pageDispute {
	id, _ := d.gold.Comment("sent_id")
	drawn := pageDispute{
		ID: id, Text: d.gold.Text(), Line: d.gold.Line, Count: d.count, Words: len(d.gold.Words),
		Long: d.isLong(), Gold: drawing(d.gold, d.marks),
	}
	for _, parse := range d.parses {
		marks, wrong := make([]draw.Mark, len(parse.Words)), 0
		for i := range marks {
			if marks[i] = judge(&d.gold.Words[i], &parse.Words[i]); marks[i] != draw.Plain {
				wrong++
			}
		}
		drawn.Parses = append(drawn.Parses, pageParse{wrong, drawing(parse, marks)})
	}
	return drawn
}

// drawing leaves out subtypes, as the scores do. Package draw escapes all that the sentence holds.
func drawing(s *conllu.Sentence, marks []draw.Mark) template.HTML {
	s = s.Clone()
	for i := range s.Words {
		s.Words[i].Deprel = withoutSubtype(s.Words[i].Deprel)
	}
	return template.HTML(draw.AppendSVG(nil, s, marks))
}
