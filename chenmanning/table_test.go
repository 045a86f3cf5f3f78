package chenmanning

import (
	"math/rand/v2"
	"testing"

	"github.com/stemma/stemma/nn"
)

func TestATableGivesEachItemItsOwnRowWhateverIsCached(t *testing.T) {
	const items, limit, batches = 200, 8, 500
	g, random, bags := nn.NewGraph(nn.Float32), rand.New(rand.NewPCG(1, 2)), &nn.Bags{}
	weights := nn.NewParams(1, nil).Table("weights", items, 1, 1)
	table, hits := newTable[int32](g, limit, g.Lookup(weights, bags), bags), 0
	for batch := range batches {
		table.begin()
		rows, largest := map[int32]int32{}, 1+batch*3*chunkRows/batches
		for range 1 + random.IntN(largest) {
			item := random.Int32N(1 + random.Int32N(items))
			row, ok := table.find(item)
			if ok {
				hits++
			} else {
				bags.Close(item)
				row = table.add(item)
			}
			rows[item] = row
		}
		table.flush()
		for item, row := range rows {
			if got, want := table.value.Eval().Row(int(row))[0], weights.Values().Data[item]; got != want {
				t.Fatalf("batch %d: item %d has %g, want %g", batch, item, got, want)
			}
		}
		if kept := len(table.entries); kept > max(limit, largest) || kept != len(table.rows) {
			t.Fatalf("batch %d: %d rows for %d items", batch, kept, len(table.rows))
		}
	}
	if hits < batches {
		t.Errorf("only %d hits", hits)
	}
}
