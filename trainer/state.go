package trainer

import (
	"slices"
	"strings"
	"time"

	"github.com/stemma/stemma/checkpoints"
)

// A Position is how far a run has come. All randomness follows from the seed and the position, so it is also the random state.
type Position struct {
	// Task, Epoch and Batch count what is finished, each within the one before.
	Task  int `msgpack:"task"`
	Epoch int `msgpack:"epoch"`
	Batch int `msgpack:"batch"`
	// Steps counts the task's updates.
	Steps int `msgpack:"steps"`
	// Loss, Words and Seconds are sums over the epoch so far.
	Loss    float64 `msgpack:"loss"`
	Words   int     `msgpack:"words"`
	Seconds float64 `msgpack:"seconds"`
	// BestEpoch counts from 1, and is 0 before the first evaluation.
	BestEpoch int     `msgpack:"best_epoch"`
	BestScore float64 `msgpack:"best_score"`
}

// A State is all that a run needs to go on: its position, its weights, its best weights so far and its learner's state.
type State struct {
	Position Position
	Tensors  []checkpoints.Tensor
}

const bestPrefix = "best/"

func (l *loop) state() State {
	tensors := slices.Concat(l.Params.Snapshot(), l.learner.State())
	for _, t := range l.best {
		t.Name = bestPrefix + t.Name
		tensors = append(tensors, t)
	}
	return State{l.position, tensors}
}

func bestOf(tensors []checkpoints.Tensor) (best []checkpoints.Tensor) {
	for _, t := range tensors {
		var ok bool
		if t.Name, ok = strings.CutPrefix(t.Name, bestPrefix); ok {
			best = append(best, t)
		}
	}
	return best
}

// saveShare bounds the share of a run's time that goes into checkpoints.
const saveShare = 0.015

// saveIfDue writes a checkpoint unless the last one is too recent for what it cost.
func (l *loop) saveIfDue() error {
	if time.Now().Before(l.nextSave) {
		return nil
	}
	start := time.Now()
	err := l.Save(l.state())
	l.nextSave = time.Now().Add(time.Duration(float64(time.Since(start)) / saveShare))
	return err
}
