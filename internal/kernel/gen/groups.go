package main

// A group is several vectors that go through the same steps. Emitting each step
// for all of them in turn gives the CPU independent work close together.
type group []vector

func (w *writer) doAll(o op, a, b group) group {
	return times(len(a), func(i int) vector { return w.do(o, a[i], b[i]) })
}

func (w *writer) copyAll(g group) group {
	return times(len(g), func(i int) vector { return w.copyOf(g[i]) })
}

// mulAddAll adds a·b to sum in place, and returns it.
func (w *writer) mulAddAll(a, b, sum group) group {
	for i := range sum {
		w.apply(mulAdd, sum[i], a[i], b[i])
	}
	return sum
}

type spanGroup []span

func (s spanGroup) load(base scalar) group {
	return times(len(s), func(i int) vector { return s[i].load(base) })
}

func (s spanGroup) store(base scalar, g group) {
	for i := range s {
		s[i].store(base, g[i])
	}
}

// eachGroup covers count elements with groups as large as the registers allow.
func (w *writer) eachGroup(count scalar, body func(spanGroup)) {
	w.blocks(count, w.registers/8, func(b block) { body(w.spans(b)) })
}
