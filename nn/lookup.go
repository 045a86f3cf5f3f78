package nn

import "github.com/stemma/stemma/internal/kernel"

// Bags is a list of bags of table rows.
type Bags struct {
	ids, ends []int32
}

// Reset empties the list.
func (b *Bags) Reset() { b.ids, b.ends = b.ids[:0], b.ends[:0] }

// Add puts a row in the open bag. A negative one, which stands for an unknown item, is left out.
func (b *Bags) Add(id int32) {
	if id >= 0 {
		b.ids = append(b.ids, id)
	}
}

// Close adds the ids to the open bag and ends it.
func (b *Bags) Close(ids ...int32) {
	for _, id := range ids {
		b.Add(id)
	}
	b.ends = append(b.ends, int32(len(b.ids)))
}

// Len returns the number of closed bags.
func (b *Bags) Len() int { return len(b.ends) }

// Bag returns the rows in bag i.
func (b *Bags) Bag(i int) []int32 {
	if i == 0 {
		return b.ids[:b.ends[0]]
	}
	return b.ids[b.ends[i-1]:b.ends[i]]
}

// Lookup returns one row for each bag: the sum of the table's rows in it.
// A Training graph may look a table up only once.
func (g *Graph) Lookup(table *Param, bags *Bags) *Value {
	op := &lookup{table: table, bags: bags}
	if table.kind == frozen {
		return g.apply(op, table.cols)
	}
	weights := g.param(table)
	if g.Training() && weights.touched != nil {
		panic("nn: " + table.name + " is looked up twice in one graph")
	}
	weights.touched = &op.sum.rows
	return g.apply(op, table.cols, weights)
}

type lookup struct {
	table *Param
	bags  *Bags
	sum   rowSum
}

func (op *lookup) forward(out *Matrix, _ []Matrix) {
	out.Resize(op.bags.Len(), op.table.cols)
	for i := range out.Rows {
		row := out.Row(i)
		clear(row)
		for _, id := range op.bags.Bag(i) {
			op.table.AddRow(row, int(id))
		}
	}
}

// backward gives the gradient of the touched rows alone.
func (op *lookup) backward(gradients, _ []Matrix, _, dOut Matrix) {
	op.sum.reset(op.table)
	for i := range dOut.Rows {
		for _, id := range op.bags.Bag(i) {
			op.sum.add(id, dOut.Row(i))
		}
	}
	gradients[0] = op.sum.matrix()
}

// A rowSum adds up vectors for a few rows of a large table.
type rowSum struct {
	rows   []int32
	values []float32
	cols   int
	// slots holds, for each row of the table, its place in rows plus one.
	slots []int32
}

func (s *rowSum) reset(table *Param) {
	if s.slots == nil {
		s.slots, s.cols = make([]int32, table.rows), table.cols
	}
	for _, row := range s.rows {
		s.slots[row] = 0
	}
	s.rows, s.values = s.rows[:0], s.values[:0]
}

func (s *rowSum) add(row int32, vector []float32) {
	if slot := int(s.slots[row]); slot > 0 {
		kernel.Add(s.values[(slot-1)*s.cols:slot*s.cols], vector)
		return
	}
	s.rows = append(s.rows, row)
	s.values = append(s.values, vector...)
	s.slots[row] = int32(len(s.rows))
}

func (s *rowSum) matrix() Matrix {
	return Matrix{Rows: len(s.rows), Cols: s.cols, Stride: s.cols, Data: s.values}
}
