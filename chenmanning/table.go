package chenmanning

import (
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

// A table has a row for each distinct item of a batch. In training, all the rows are computed anew for each batch.
// Otherwise it is a cache, in which the clock algorithm finds room. A row depends on its item alone, so results
// never depend on what is cached.
type table[Item comparable] struct {
	graph *nn.Graph
	// value is the table. computed makes the rows of the added items, from a bag for each in each of the inputs.
	value, computed *nn.Value
	inputs          []*nn.Bags
	rows            map[Item]int32
	entries         []entry[Item]
	added           []int32
	cache           nn.Matrix
	// limit is the most rows that are kept, unless one batch needs more.
	limit, batch, hand int
	// crowded says that this batch uses every row.
	crowded bool
}

type entry[Item comparable] struct {
	item Item
	// batch is the last one that used the entry. credit is how many more times the clock's hand will spare it.
	batch, credit int
}

const (
	// maxCredit lets a frequent item outlast a few batches without it.
	maxCredit = 3
	// chunkRows is how many rows are computed together outside training: few enough to stay in the core's cache.
	chunkRows = 24
)

func newTable[Item comparable](g *nn.Graph, limit int, computed *nn.Value, inputs ...*nn.Bags) *table[Item] {
	t := &table[Item]{graph: g, value: computed, computed: computed, inputs: inputs, rows: map[Item]int32{}, limit: limit}
	if !g.Training() {
		t.value = g.Input(&t.cache, computed.Cols())
	}
	return t
}

// begin starts a batch, which find and add fill, and flush ends.
func (t *table[Item]) begin() {
	if t.graph.Training() {
		clear(t.rows)
		t.entries = t.entries[:0]
		t.forgetAdded()
	}
	t.batch, t.crowded = t.batch+1, false
}

func (t *table[Item]) forgetAdded() {
	t.added = t.added[:0]
	for _, bags := range t.inputs {
		bags.Reset()
	}
	t.graph.Reset()
}

// find returns an item's row. If it has none, the caller must close its bags and add it.
func (t *table[Item]) find(item Item) (row int32, ok bool) {
	if row, ok = t.rows[item]; ok {
		if e := &t.entries[row]; e.batch != t.batch {
			e.batch, e.credit = t.batch, min(e.credit+1, maxCredit)
		}
	}
	return row, ok
}

func (t *table[Item]) add(item Item) int32 {
	row := t.vacate()
	t.entries[row], t.rows[item], t.added = entry[Item]{item: item, batch: t.batch}, row, append(t.added, row)
	if len(t.added) == chunkRows {
		t.flush()
	}
	return row
}

// vacate returns a free row.
func (t *table[Item]) vacate() int32 {
	if len(t.entries) >= t.limit && !t.crowded {
		for range (maxCredit + 1) * len(t.entries) {
			t.hand = (t.hand + 1) % len(t.entries)
			switch e := &t.entries[t.hand]; {
			case e.batch == t.batch:
			case e.credit > 0:
				e.credit--
			default:
				delete(t.rows, e.item)
				return int32(t.hand)
			}
		}
		t.crowded = true
	}
	t.entries = append(t.entries, entry[Item]{})
	return int32(len(t.entries) - 1)
}

// flush, outside training, computes the rows of the added items.
func (t *table[Item]) flush() {
	if t.graph.Training() || len(t.added) == 0 {
		return
	}
	fresh := t.computed.Eval()
	if len(t.entries)*fresh.Cols > len(t.cache.Data) {
		// Pages that are never written cost nothing, so a short job does not pay for the limit.
		grown := kernel.NewMatrix(max(t.limit, len(t.entries), 2*t.cache.Rows), fresh.Cols)
		copy(grown.Data, t.cache.Data[:t.cache.Rows*fresh.Cols])
		t.cache = grown
	}
	t.cache.Rows = len(t.entries)
	for i, row := range t.added {
		copy(t.cache.Row(int(row)), fresh.Row(i))
	}
	t.forgetAdded()
}
