package nn

// Eval returns the value, computing whatever it needs that is out of date.
// The matrix is valid until the graph's next Reset.
func (v *Value) Eval() Matrix {
	v.kept = true
	return v.eval()
}

func (v *Value) eval() Matrix {
	g := v.graph
	if v.pass == g.pass {
		return v.out
	}
	for i, input := range v.inputs {
		// Operations reach parameters directly, in whichever packed form they need.
		if input.param == nil {
			v.in[i] = input.eval()
		}
	}
	if spare := g.spare[v.cols]; v.out.Data == nil && len(spare) > 0 && v.ownsBuffer() {
		v.out, g.spare[v.cols] = spare[len(spare)-1], spare[:len(spare)-1]
	}
	v.forward()
	v.pass, v.unread = g.pass, v.readers
	for _, input := range v.inputs {
		input.read()
	}
	clear(v.in)
	return v.out
}

func (v *Value) ownsBuffer() bool {
	_, isInput := v.op.(input)
	return v.param == nil && !isInput
}

// read passes the value's buffer on once its last reader has run. A few buffers then
// serve a whole graph, which keeps them in cache and a worker's memory small.
func (v *Value) read() {
	if v.unread--; v.unread == 0 && !v.kept && v.ownsBuffer() {
		v.graph.spare[v.cols] = append(v.graph.spare[v.cols], v.out)
		v.out, v.pass = Matrix{}, 0
	}
}
