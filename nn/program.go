package nn

import (
	"errors"
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A Program is a graph compiled by Gorgonia: it computes a loss and the gradient of every parameter that reaches it.
type Program struct {
	graph   *Graph
	machine gorgonia.VM
	cost    *gorgonia.Node
	// params and gradients run in parallel.
	params    []*Value
	gradients gorgonia.Nodes
}

// compiling guards Gorgonia's globals, which Grad writes to.
var compiling sync.Mutex

// Compile differentiates the sum of the losses, which are values of one Training graph.
func Compile(losses ...*Value) (*Program, error) {
	compiling.Lock()
	defer compiling.Unlock()
	c := compiler{expression: gorgonia.NewGraph(), nodes: map[*Value]*gorgonia.Node{}}
	// Gorgonia has no operation without inputs, so those that read only the batch hang from this node.
	c.batch = gorgonia.NewScalar(c.expression, tensor.Float32, gorgonia.WithName("batch"), gorgonia.WithValue(float32(0)))
	g := losses[0].graph
	cost, err := c.node(g.apply(total{}, scalarCols, losses...))
	if err != nil {
		return nil, err
	}
	weights := make(gorgonia.Nodes, len(c.params))
	for i, param := range c.params {
		weights[i] = c.nodes[param]
	}
	gradients, err := gorgonia.Grad(cost, weights...)
	if err != nil {
		return nil, err
	}
	// The compiler would merge two nodes on their 32-bit hash alone.
	hashes := map[uint32]bool{}
	for _, node := range c.expression.AllNodes() {
		hashes[node.Hashcode()] = true
	}
	if len(hashes) != len(c.expression.AllNodes()) {
		return nil, errors.New("two nodes of the graph have the same hash")
	}
	return &Program{g, gorgonia.NewTapeMachine(c.expression), cost, c.params, gradients}, nil
}

// Run computes the loss and gradients of the current batch. The seed decides the dropout masks.
func (p *Program) Run(seed uint64) (loss float64, err error) {
	p.graph.seed = seed
	p.machine.Reset()
	if err := p.machine.RunAll(); err != nil {
		return 0, err
	}
	return float64(p.cost.Value().Data().(float32)), nil
}

// gradient returns that of parameter i. For a table it has only the rows that are listed.
func (p *Program) gradient(i int) (gradient Matrix, rows []int32) {
	if touched := p.params[i].touched; touched != nil {
		rows = *touched
	}
	return toMatrix(p.gradients[i].Value(), p.params[i].cols), rows
}

type compiler struct {
	expression *gorgonia.ExprGraph
	batch      *gorgonia.Node
	nodes      map[*Value]*gorgonia.Node
	params     []*Value
}

func (c *compiler) node(v *Value) (node *gorgonia.Node, err error) {
	if node = c.nodes[v]; node != nil {
		return node, nil
	}
	if v.param != nil {
		// Each program has its own tensor header over the shared weights: the machine writes to headers.
		node = gorgonia.NewMatrix(c.expression, tensor.Float32, gorgonia.WithName(v.param.name),
			gorgonia.WithShape(v.param.rows, v.param.cols), gorgonia.WithValue(toTensor(v.param.Values())))
		c.params = append(c.params, v)
		c.nodes[v] = node
		return node, nil
	}
	children := make(gorgonia.Nodes, len(v.inputs))
	for i, input := range v.inputs {
		if children[i], err = c.node(input); err != nil {
			return nil, err
		}
	}
	if len(children) == 0 {
		children = append(children, c.batch)
	}
	if node, err = forwardAdapter(v).apply(children...); err != nil {
		return nil, fmt.Errorf("%T: %w", v.op, err)
	}
	c.nodes[v] = node
	return node, nil
}
