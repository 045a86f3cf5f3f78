package report

import (
	"fmt"
	"strconv"

	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/draw"
)

// Scores is one system's result, with the details to show beside its metrics.
type Scores struct {
	Result    *eval.Result
	By        []Breakdown
	Confusion bool
}

func figure(percent float64) string { return strconv.FormatFloat(percent, 'f', 2, 64) }

// Text returns the metrics in the layout of the CoNLL 2018 scorer, and a table for each detail.
func (s Scores) Text() []byte {
	text := []byte("Metric     | Precision |    Recall |  F1 Score | AligndAcc\n" +
		"-----------+-----------+-----------+-----------+-----------\n")
	for _, row := range s.Result.Metrics() {
		text = fmt.Appendf(text, "%-11s|%10.2f |%10.2f |%10.2f |", row.Name, row.Metric.Precision(), row.Metric.Recall(), row.Metric.F1())
		if row.Aligned > 0 {
			text = fmt.Appendf(text, "%10.2f", row.AlignedAccuracy())
		}
		text = append(text, '\n')
	}
	for _, by := range s.By {
		rows := [][]string{{by.title, "gold", "system", "UAS F1", "LAS precision", "LAS recall", "LAS F1"}}
		for _, g := range by.groups(s.Result) {
			if g.LAS.Gold+g.LAS.System > 0 {
				rows = append(rows, []string{
					g.Name, strconv.Itoa(g.LAS.Gold), strconv.Itoa(g.LAS.System),
					figure(g.UAS.F1()), figure(g.LAS.Precision()), figure(g.LAS.Recall()), figure(g.LAS.F1()),
				})
			}
		}
		text = draw.AppendTable(append(text, '\n'), 1, rows)
	}
	if s.Confusion {
		text = appendConfusions(text, s.Result)
	}
	return text
}

func appendConfusions(text []byte, result *eval.Result) []byte {
	m := newMatrix(result)
	rows := [][]string{append([]string{`gold \ system`}, m.labels...)}
	for i, counts := range m.counts {
		cells := []string{m.labels[i]}
		for _, count := range counts {
			if count == 0 {
				cells = append(cells, ".")
			} else {
				cells = append(cells, strconv.Itoa(count))
			}
		}
		rows = append(rows, cells)
	}
	text = draw.AppendTable(append(text, '\n'), 1, rows)
	rows = [][]string{{"gold", "mistaken for", "words"}}
	for _, mistake := range mistakes(result) {
		rows = append(rows, []string{mistake.Gold, mistake.System, strconv.Itoa(mistake.Count)})
	}
	if len(rows) == 1 {
		return text
	}
	return draw.AppendTable(append(text, '\n'), 2, rows)
}
