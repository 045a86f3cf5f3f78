package report

import (
	"fmt"
	"math"
	"strings"
)

// A style tells a system apart by shape as well as by colour.
type style struct {
	Colour string
	// Shape is a path round the origin.
	Shape string
}

// The colours stay distinct with the common kinds of colour blindness.
var (
	colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"}
	shapes  = []string{"M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "M-4-4h8v8h-8z", "M0-5.5l5.5 9.5h-11z", "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z", "M0 5.5l5.5-9.5h-11z"}
)

func styleOf(system int) style {
	return style{colours[system%len(colours)], shapes[system%len(shapes)]}
}

// A scale maps values to pixels.
type scale struct {
	low, high, step float64
	from, to        float64
}

// newScale widens a range of values to round numbers, a few steps apart.
func newScale(low, high, from, to float64) scale {
	step := 100.0
	for _, finer := range []float64{50, 20, 10, 5, 2, 1, 0.5} {
		if (high-low)/finer <= 6 {
			step = finer
		}
	}
	low, high = math.Floor(low/step)*step, math.Ceil(high/step)*step
	return scale{min(low, high-step), high, step, from, to}
}

func (s scale) at(value float64) int {
	return int(math.Round(s.from + (value-s.low)/(s.high-s.low)*(s.to-s.from)))
}

type tick struct {
	At    int
	Label string
}

func (s scale) ticks() []tick {
	var ticks []tick
	for value := s.low; value <= s.high; value += s.step {
		ticks = append(ticks, tick{s.at(value), fmt.Sprint(value)})
	}
	return ticks
}

type point struct {
	style
	X, Y int
	Tip  string
}

type line struct {
	Colour, Path string
}

// A chart shows rows of percentages, with their table.
type chart struct {
	Title string
	Rows  []chartRow
	// Values are the ticks of the percentages, and Groups those of the rows of a line chart.
	Values, Groups []tick
	Lines          []line
}

type chartRow struct {
	row
	Points []point
	// Best is the highest of the figures, as it is printed.
	Best string
}

// The plot areas, in the pixels of the template's view boxes.
const (
	lineLeft, lineRight, lineTop, lineBottom = 34, 380, 12, 222
	stripLeft, stripRight                    = 16, 344
	// stripSpread is the height over which a strip's points are staggered, so that equal ones stay visible.
	stripSpread = 20
)

func newChart(by Breakdown, rows []row, from, to float64) (*chart, scale) {
	c := &chart{Title: by.title}
	low, high := 100.0, 1.0
	for _, r := range rows {
		best := 0.0
		for _, value := range r.Figures {
			low, best = min(low, value), max(best, value)
		}
		c.Rows, high = append(c.Rows, chartRow{row: r, Best: figure(best)}), max(high, best)
	}
	values := newScale(min(low, high), high, from, to)
	c.Values = values.ticks()
	return c, values
}

func (c *Comparison) point(system int, r row, x, y int) point {
	return point{styleOf(system), x, y, fmt.Sprintf("%s, %s: %s", c.systems[system].Name, r.Name, figure(r.Figures[system]))}
}

// lineChart has the groups along the bottom, and a line for each system.
func (c *Comparison) lineChart(by Breakdown) *chart {
	rows := by.compared(c.results())
	chart, values := newChart(by, rows, lineBottom, lineTop)
	for i, r := range rows {
		chart.Groups = append(chart.Groups, tick{lineLeft + (lineRight-lineLeft)*(2*i+1)/(2*len(rows)), r.Name})
	}
	for system := range c.systems {
		var path strings.Builder
		for i, r := range rows {
			p := c.point(system, r, chart.Groups[i].At, values.at(r.Figures[system]))
			chart.Rows[i].Points = append(chart.Rows[i].Points, p)
			if r.Name != "root" { // the root's arc has no length, so it is no part of the trend
				fmt.Fprintf(&path, "%d,%d ", p.X, p.Y)
			}
		}
		chart.Lines = append(chart.Lines, line{styleOf(system).Colour, path.String()})
	}
	return chart
}

// stripChart has a strip for each group, with a point for each system.
func (c *Comparison) stripChart(by Breakdown) *chart {
	rows := by.compared(c.results())
	chart, values := newChart(by, rows, stripLeft, stripRight)
	for i, r := range rows {
		for system, value := range r.Figures {
			y := stripSpread*(2*system+1)/(2*len(r.Figures)) - stripSpread/2
			chart.Rows[i].Points = append(chart.Rows[i].Points, c.point(system, r, values.at(value), y))
		}
	}
	return chart
}

// A forest shows the LAS difference of each pair, with its interval.
type forest struct {
	Values []tick
	Zero   int
	Rows   []forestRow
}

type forestRow struct {
	pair
	Low, At, High int
	// Clear says that the interval leaves out zero.
	Clear bool
}

func (c *Comparison) forest() forest {
	var low, high float64
	for _, p := range c.pairs {
		low, high = min(low, p.LAS.Low, p.LAS.Points), max(high, p.LAS.High, p.LAS.Points)
	}
	values := newScale(low, high, stripLeft, stripRight)
	f := forest{Values: values.ticks(), Zero: values.at(0)}
	for _, p := range c.pairs {
		f.Rows = append(f.Rows, forestRow{p, values.at(p.LAS.Low), values.at(p.LAS.Points), values.at(p.LAS.High), p.LAS.Low > 0 || p.LAS.High < 0})
	}
	return f
}
