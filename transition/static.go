package transition

// OracleMoves returns the static oracle's moves for a tree. Gaps among the heads
// are filled as by tree.Complete, and gaps among the labels with the first label.
func (s System) OracleMoves(gold *Gold) []Move {
	var a arena
	a.reset(s)
	c := a.start(0, gold.Words())
	for !c.done() {
		c.apply(gold.staticMoves(&c).first())
	}
	return c.AppendMoves(nil)
}

// staticMoves returns the next move of the one canonical sequence, with every
// label if none is given. All moves so far must have come from it.
func (g *Gold) staticMoves(c *Config) MoveSet {
	var moves MoveSet
	g.include(&moves, c, g.staticAction(c))
	return moves
}

func (g *Gold) staticAction(c *Config) Action {
	legal, eager := c.Legal(), c.arena.system.kind == ArcEager
	if legal.hasAction(Root) {
		return Root
	}
	if g.swapIsDue(c) {
		return Swap
	}
	for a := Left; a <= Right; a++ {
		if !legal.hasAction(a) {
			continue
		}
		head, dependent := c.arc(a)
		d := &c.arena.nodes[dependent]
		finished := int(d.LeftCount+d.RightCount) == len(g.children[d.Word])
		if g.full[d.Word] == int(c.arena.nodes[head].Word) && (finished || eager) {
			return a
		}
	}
	if eager && (c.front == absent || g.leftmostRelative(int(c.Buffer(0).Word)) < int(c.Stack(0).Word)) {
		return Reduce
	}
	return Shift
}

// leftmostRelative returns the leftmost of a word's head and dependents.
func (g *Gold) leftmostRelative(word int) int {
	if children := g.children[word]; len(children) > 0 {
		return min(children[0], g.full[word])
	}
	return g.full[word]
}
