package transition

// Legal returns the moves that c allows. Each leaves a tree with one root within
// reach, and the set is empty only when that tree is finished.
func (c *Config) Legal() MoveSet {
	var legal MoveSet
	system := c.arena.system
	allow := func(a Action, when bool) {
		if when {
			legal.add(a, system)
		}
	}
	s0, b0 := c.Stack(0), c.Buffer(0)
	buffered, stacked := c.front != absent, c.top != rootNode
	twoStacked := stacked && s0.next != rootNode
	allow(Root, !buffered && stacked && !twoStacked)
	switch system.kind {
	case ArcStandard:
		allow(Shift, buffered)
		allow(Left, twoStacked)
		allow(Right, twoStacked)
	case ArcEager:
		more := b0.next != absent
		allow(Shift, buffered && (more || !stacked))
		allow(Reduce, s0.Head != None)
		allow(Left, buffered && stacked && s0.Head == None)
		allow(Right, buffered && stacked && (more || c.headless == 1))
	default:
		allow(Shift, buffered)
		allow(Swap, system.kind == ArcSwap && stacked && s0.Word < b0.Word && c.swapsLeft > 0)
		allow(Left, buffered && stacked)
		allow(Right, twoStacked)
	}
	return legal
}

// arc returns the two ends of the arc that Root, Left or Right would make.
func (c *Config) arc(a Action) (head, dependent ref) {
	kind, below := c.arena.system.kind, c.Stack(0).next
	switch {
	case a == Left && kind == ArcStandard:
		return c.top, below
	case a == Left:
		return c.front, c.top
	case a == Right && kind == ArcEager:
		return c.top, c.front
	}
	return below, c.top
}

// apply makes a legal move, in constant time.
func (c *Config) apply(m Move) {
	a := c.arena
	action, label := a.system.Describe(m)
	taken := step{previous: c.last, move: m}
	below, behind := c.Stack(0).next, c.Buffer(0).next
	switch action {
	case Shift:
		c.top, c.front = a.relink(c.front, c.top), behind
		c.headless++
	case Swap:
		c.top, c.front = below, a.relink(c.front, a.relink(c.top, behind))
		c.headless--
		c.swapsLeft--
	case Reduce:
		// The head takes the finished node in place of the one that it attached.
		head := a.relink(below, a.nodes[below].next)
		a.nodes[head].right[0], c.top = c.top, head
	default:
		head, dependent := c.arc(action)
		taken.head, taken.dependent = a.nodes[head].Word, a.nodes[dependent].Word
		c.attach(head, dependent, label)
	}
	c.last = int32(len(a.steps))
	a.steps = append(a.steps, taken)
}

// attach makes an arc and puts the new nodes where they belong.
func (c *Config) attach(head, dependent ref, label int) {
	a := c.arena
	below, behind := c.Stack(0).next, c.Buffer(0).next
	if head == rootNode {
		c.top, c.headless = rootNode, 0
		return
	}
	parent := a.relink(head, a.nodes[head].next)
	child := a.relink(dependent, parent)
	a.adopt(parent, child, label)
	switch {
	case dependent == c.front:
		c.top, c.front = child, behind
		return
	case head == c.front:
		c.top, c.front = below, parent
	case head == c.top:
		a.nodes[parent].next, c.top = a.nodes[below].next, parent
	default:
		c.top = parent
	}
	c.headless--
}

// relink returns a copy of a node that has another next node.
func (a *arena) relink(node, next ref) ref {
	a.nodes = append(a.nodes, a.nodes[node])
	a.nodes[len(a.nodes)-1].next = next
	return ref(len(a.nodes) - 1)
}

// adopt records an arc in two nodes that no other configuration has seen.
func (a *arena) adopt(parent, child ref, label int) {
	p, c := &a.nodes[parent], &a.nodes[child]
	c.Head, c.Label = p.Word, int32(label)
	count, labels, outermost, outward := &p.RightCount, &p.RightLabels, &p.right, int32(1)
	if c.Word < p.Word {
		count, labels, outermost, outward = &p.LeftCount, &p.LeftLabels, &p.left, -1
	}
	*count++
	*labels |= 1 << (label & 63)
	// After a swap, dependents need not arrive from the inside out.
	beyond := func(other ref) bool { return other == absent || (c.Word-a.nodes[other].Word)*outward > 0 }
	if beyond(outermost[0]) {
		*outermost = [2]ref{child, outermost[0]}
	} else if beyond(outermost[1]) {
		outermost[1] = child
	}
}
