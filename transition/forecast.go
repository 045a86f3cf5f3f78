package transition

import "slices"

// A forecast counts the gold arcs that ArcStandard can still build, with the
// dynamic program of Goldberg, Sartorio and Satta (2014).
//
// Subtrees that lie wholly in the buffer are built at no loss. What remains is
// a tree on top of the stack that grows by one word at a time, from the stack
// on its left or the buffer on its right, and either stays the head or hands
// that role to the new word. Words with no gold arc left are skipped, and a head
// is tracked only while it has an arc that leaves the tree, so tables stay small.
type forecast struct {
	head               []int
	stack, left, right []int
	words              []prospect
	above, row         tableRow
}

// A prospect is what a forecast knows about a word.
type prospect struct {
	stacked bool
	// first and last bound the word and the other ends of its remaining gold arcs.
	first, last int
	// slot is the word's index in tableRow.heads, if it is in the current cell.
	slot int
}

// A tableRow has a cell for each number of words taken from the right.
type tableRow struct {
	cells []cell
	heads []option
}

// A cell covers one span of words. Its options are tableRow.heads[from:to].
type cell struct{ best, from, to int }

// An option is a head for the span, with the most gold arcs that it allows inside.
type option struct{ word, arcs int }

// arcsAfter returns the most gold arcs that can be built from c on, starting with a.
func (f *forecast) arcsAfter(gold *Gold, c *Config, a Action) int {
	f.head, f.stack = gold.head, c.AppendStack(f.stack[:0])
	next := int(c.Buffer(0).Word)
	if next == None {
		next = len(f.head)
	}
	if a == Shift {
		f.stack = append(f.stack, next)
		return f.collect(next+1) + f.fill()
	}
	top := len(f.stack) - 1
	head, dependent := f.stack[top-1], f.stack[top]
	if a == Left {
		head, dependent = dependent, head
	}
	f.stack = append(f.stack[:top-1], head)
	return oneIf(f.head[dependent] == head) + f.collect(next) + f.fill()
}

// collect lists the words that matter on each side, nearest first, given where
// the buffer starts. It returns the number of gold arcs in the buffer that are safe.
func (f *forecast) collect(next int) (safe int) {
	f.words = slices.Grow(f.words[:0], len(f.head))[:len(f.head)]
	for word := range f.words {
		f.words[word] = prospect{first: word, last: word}
	}
	for _, word := range f.stack {
		f.words[word].stacked = true
	}
	for _, word := range f.stack[1:] {
		if head := f.head[word]; head >= next || head != None && f.words[head].stacked {
			f.link(head, word)
		}
	}
	f.left, f.right = f.left[:0], f.right[:0]
	for word := next; word < len(f.head); word++ {
		head, waiting := f.head[word], f.words[word].first < word
		switch {
		case head >= next && !waiting:
			safe++
		case head >= next || head != None && f.words[head].stacked:
			f.link(head, word)
			f.right = append(f.right, word)
		case waiting:
			f.right = append(f.right, word)
		}
	}
	for _, word := range slices.Backward(f.stack[1 : len(f.stack)-1]) {
		if f.words[word].first < f.words[word].last {
			f.left = append(f.left, word)
		}
	}
	return safe
}

func (f *forecast) link(head, dependent int) {
	h, d := &f.words[head], &f.words[dependent]
	h.first, h.last = min(h.first, dependent), max(h.last, dependent)
	d.first, d.last = min(d.first, head), max(d.last, head)
}

// fill runs the dynamic program, and returns the most gold arcs among the collected words.
func (f *forecast) fill() int {
	top := f.stack[len(f.stack)-1]
	var here cell
	for i, first := 0, top; i <= len(f.left); i++ {
		if i > 0 {
			first = f.left[i-1]
		}
		f.above, f.row = f.row, tableRow{f.above.cells[:0], f.above.heads[:0]}
		for j, last := 0, top; j <= len(f.right); j++ {
			if j > 0 {
				last = f.right[j-1]
			}
			before := here
			here = cell{from: len(f.row.heads)}
			if i > 0 {
				f.grow(&here, f.above.heads, f.above.cells[j], first, first, last)
			}
			if j > 0 {
				f.grow(&here, f.row.heads, before, last, first, last)
			}
			if i+j == 0 {
				f.offer(&here, option{top, 0}, first, last)
			}
			here.to = len(f.row.heads)
			f.row.cells = append(f.row.cells, here)
		}
	}
	for _, o := range f.row.heads[here.from:] {
		here.best = max(here.best, o.arcs+oneIf(f.head[o.word] == 0))
	}
	return here.best
}

// grow offers to a cell the ways of adding a word to a smaller cell.
func (f *forecast) grow(into *cell, heads []option, smaller cell, word, first, last int) {
	asHead := smaller.best
	for _, o := range heads[smaller.from:smaller.to] {
		asHead = max(asHead, o.arcs+oneIf(f.head[o.word] == word))
		f.offer(into, option{o.word, o.arcs + oneIf(f.head[word] == o.word)}, first, last)
	}
	f.offer(into, option{word, asHead}, first, last)
}

// offer records an option in the cell that spans first to last.
func (f *forecast) offer(into *cell, o option, first, last int) {
	into.best = max(into.best, o.arcs)
	p, heads := &f.words[o.word], f.row.heads
	switch {
	case first <= p.first && p.last <= last:
	case into.from <= p.slot && p.slot < len(heads) && heads[p.slot].word == o.word:
		heads[p.slot].arcs = max(heads[p.slot].arcs, o.arcs)
	default:
		p.slot, f.row.heads = len(heads), append(heads, o)
	}
}
