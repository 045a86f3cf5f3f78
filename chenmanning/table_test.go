package chenmanning

import (
	"math/rand/v2"
	"testing"

	"github.com/stemma/stemma/nn"
)

func TestATableGivesEachItemItsOwnRowWhateverIsCached(t *testing.T) {
	const limit, largestBatch = 8, 20
	g, random := nn.NewGraph(nn.Float32), rand.New(rand.NewPCG(1, 2))
	fresh := nn.Matrix{Cols: 1, Stride: 1}
	table, hits := newTable[int](g, g.Input(&fresh, 1), limit), 0
	for batch := range 500 {
		g.Reset()
		table.begin()
		fresh.Data = fresh.Data[:0]
		rows := map[int]int32{}
		for range 1 + random.IntN(1+batch*largestBatch/500) {
			item := random.IntN(1 + random.IntN(60))
			row, ok := table.find(item)
			if ok {
				hits++
			} else {
				row, fresh.Data = table.add(item), append(fresh.Data, float32(item))
			}
			rows[item] = row
		}
		fresh.Rows = len(fresh.Data)
		table.finish()
		for item, row := range rows {
			if got := table.value.Eval().Row(int(row))[0]; got != float32(item) {
				t.Fatalf("batch %d: item %d has the row of %g", batch, item, got)
			}
		}
		if kept := len(table.entries); kept > max(limit, 1+batch*largestBatch/500) || kept != len(table.rows) {
			t.Fatalf("batch %d: %d rows for %d items", batch, kept, len(table.rows))
		}
	}
	if hits < 500 {
		t.Errorf("only %d hits", hits)
	}
}
