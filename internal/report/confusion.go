package report

import (
	"cmp"
	"slices"

	"github.com/stemma/stemma/eval"
)

const (
	// maxMatrixLabels has room for all the universal relations. Any more share one row and column.
	maxMatrixLabels = 40
	otherLabels     = "(others)"
	mistakesShown   = 10
)

// A matrix counts words by their gold relation, the row, and the system's, the column.
type matrix struct {
	labels []string
	counts [][]int
}

// newMatrix puts the most frequent gold relations first.
func newMatrix(result *eval.Result) matrix {
	relations := slices.Clone(result.ByRelation)
	slices.SortStableFunc(relations, func(a, b eval.Group) int { return cmp.Compare(b.LAS.Gold, a.LAS.Gold) })
	var m matrix
	index := make(map[string]int, len(relations))
	for i, relation := range relations {
		if index[relation.Name] = min(i, maxMatrixLabels); i < maxMatrixLabels {
			m.labels = append(m.labels, relation.Name)
		} else if i == maxMatrixLabels {
			m.labels = append(m.labels, otherLabels)
		}
	}
	for range m.labels {
		m.counts = append(m.counts, make([]int, len(m.labels)))
	}
	for _, confusion := range result.Confusions {
		m.counts[index[confusion.Gold]][index[confusion.System]] += confusion.Count
	}
	return m
}

// mistakes returns the largest cells off the diagonal.
func mistakes(result *eval.Result) []eval.Confusion {
	wrong := slices.DeleteFunc(slices.Clone(result.Confusions), func(c eval.Confusion) bool { return c.Gold == c.System })
	return wrong[:min(len(wrong), mistakesShown)]
}
