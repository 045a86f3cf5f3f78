package report

import (
	"cmp"
	"slices"

	"github.com/stemma/stemma/eval"
)

// A Breakdown is one way of putting words into groups.
type Breakdown struct {
	// Name is the word that selects it, and "by_" and Name is its key in JSON.
	Name   string
	title  string
	groups func(*eval.Result) []eval.Group
}

var (
	byDistance     = Breakdown{"distance", "arc length", func(r *eval.Result) []eval.Group { return r.ByArcLength }}
	byLength       = Breakdown{"length", "sentence length", func(r *eval.Result) []eval.Group { return r.BySentenceLength }}
	byDepth        = Breakdown{"depth", "depth", func(r *eval.Result) []eval.Group { return r.ByDepth }}
	byProjectivity = Breakdown{"projectivity", "projectivity", func(r *eval.Result) []eval.Group { return r.ByProjectivity }}
	byRelation     = Breakdown{"relation", "relation", func(r *eval.Result) []eval.Group { return r.ByRelation }}
)

// Breakdowns lists them all.
func Breakdowns() []Breakdown {
	return []Breakdown{byDistance, byLength, byDepth, byProjectivity, byRelation}
}

// A row is one group, with a figure for each system.
type row struct {
	Name    string
	Words   int
	Figures []float64
}

// rows gives a measure of each system's LAS in every group that has gold words. Relations come most frequent first.
func (b Breakdown) rows(results []*eval.Result, measure func(eval.Metric) float64) []row {
	var rows []row
	for system, result := range results {
		// The gold words are the same for every system, and so are these groups.
		at := 0
		for _, group := range b.groups(result) {
			if group.LAS.Gold == 0 {
				continue
			}
			if system == 0 {
				rows = append(rows, row{Name: group.Name, Words: group.LAS.Gold})
			}
			rows[at].Figures = append(rows[at].Figures, measure(group.LAS))
			at++
		}
	}
	if b.Name == byRelation.Name {
		slices.SortStableFunc(rows, func(x, y row) int { return cmp.Compare(y.Words, x.Words) })
	}
	return rows
}

// projectivityRows adds recall and precision on non-projective arcs, which parsers trade very differently.
func projectivityRows(results []*eval.Result) []row {
	rows := byProjectivity.rows(results, eval.Metric.F1)
	if len(rows) < len(results[0].ByProjectivity) {
		return rows
	}
	recall, precision := byProjectivity.rows(results, eval.Metric.Recall)[1], byProjectivity.rows(results, eval.Metric.Precision)[1]
	recall.Name += ": recall"
	precision.Name += ": precision"
	return append(rows, recall, precision)
}

// compared gives the rows that a comparison shows.
func (b Breakdown) compared(results []*eval.Result) []row {
	if b.Name == byProjectivity.Name {
		return projectivityRows(results)
	}
	return b.rows(results, eval.Metric.F1)
}
