package stemma

import (
	"context"
	"sync"

	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tokenizer"
	"github.com/stemma/stemma/nn"
)

// A worker holds the buffers and caches of one core's work. Each part is made when it is first needed.
type worker struct {
	annotator func() parsing.Annotator
	splitter  func() *tokenizer.Splitter
}

// workers lends out a bounded number of them, first come first served.
type workers struct {
	model *model
	mode  nn.Mode
	turns chan struct{}

	mutex sync.Mutex
	// idle is a stack, so that a lone caller always gets the same warm worker.
	idle []*worker
	// gathering holds the groups that small jobs can still join.
	gathering map[Options]*group
}

func newWorkers(m *model, mode nn.Mode, threads int) *workers {
	return &workers{model: m, mode: mode, turns: make(chan struct{}, threads), gathering: map[Options]*group{}}
}

func (p *workers) threads() int { return cap(p.turns) }

// do waits for a worker and runs work on it.
func (p *workers) do(ctx context.Context, work func(w *worker) error) (err error) {
	select {
	case p.turns <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-p.turns }()
	defer parallel.Recover(&err)
	w := p.take()
	err = work(w) // after a panic, the worker is dropped
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
	return err
}

func (p *workers) take() *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w
	}
	return p.newWorker()
}

func (p *workers) newWorker() *worker {
	return &worker{
		annotator: sync.OnceValue(func() parsing.Annotator { return p.model.parser.NewAnnotator(p.mode) }),
		splitter:  sync.OnceValue(func() *tokenizer.Splitter { return p.model.tokenizer.NewSplitter(p.mode) }),
	}
}
