package trainer

import (
	"context"

	"github.com/stemma/stemma/nn"
)

const weightDecay = 0.06

// A Network is one worker's training graph.
type Network struct {
	Losses []*nn.Value
	// Load makes a shard the graph's batch.
	Load func(shard Shard)
}

// Neural returns the Start of a task that minimizes a network's losses with AdamW. build is called once for each worker.
func Neural(build func(g *nn.Graph) Network) func(context.Context, int) (Learner, error) {
	return func(_ context.Context, workers int) (Learner, error) {
		learner := &neural{}
		for range workers {
			network := build(nn.NewGraph(nn.Training))
			program, err := nn.Compile(network.Losses...)
			if err != nil {
				return nil, err
			}
			learner.networks, learner.programs = append(learner.networks, network), append(learner.programs, program)
		}
		learner.Optimizer = nn.NewOptimizer(learner.programs, weightDecay)
		return learner, nil
	}
}

type neural struct {
	*nn.Optimizer
	networks []Network
	programs []*nn.Program
}

func (n *neural) Learn(worker int, shard Shard) (float64, error) {
	n.networks[worker].Load(shard)
	return n.programs[worker].Run(shard.Random.Uint64())
}

func (n *neural) Update(step Step) error {
	return n.Step(step.Number, step.Rate, step.Workers, step.Words)
}
