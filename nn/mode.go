package nn

// Seed decides the dropout masks of a Training graph that is evaluated, not run as a Program.
func (g *Graph) Seed(seed uint64) { g.seed = seed }

// Mode returns what the graph is for.
func (g *Graph) Mode() Mode { return g.mode }
