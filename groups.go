package stemma

import (
	"context"
	"runtime"

	"github.com/stemma/stemma/internal/parsing"
)

// A group is the small jobs, from any number of callers, that wait for one worker.
// A sentence costs much less in a batch than alone, and its parse is the same.
type group struct {
	units []unit
	words int

	done    chan struct{}
	results []result
	err     error
}

// parseJob parses units on a worker: by themselves if they fill a batch, and otherwise in a group.
func (p *Parser) parseJob(ctx context.Context, units []unit) (results []result, err error) {
	words := 0
	for i := range units {
		words += 1 + units[i].block.Rows + len(units[i].passage.Text)/bytesPerWord
	}
	if words >= parsing.BatchWords {
		err = p.workers.do(ctx, func(w *worker) (err error) {
			results, err = p.parseUnits(ctx, w, units)
			return err
		})
		return results, err
	}
	g, start := p.join(units, words)
	select {
	case <-g.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if g.err != nil {
		return nil, g.err
	}
	return g.results[start : start+len(units)], nil
}

// join adds units to the group that is gathering, or to a new one, and returns their place in it.
func (p *Parser) join(units []unit, words int) (g *group, start int) {
	pool := p.workers
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	if g = pool.gathering[p.options]; g == nil || g.words >= parsing.BatchWords {
		g = &group{done: make(chan struct{})}
		pool.gathering[p.options] = g
		go p.parseGroup(g)
	}
	start = len(g.units)
	g.units, g.words = append(g.units, units...), g.words+words
	return g, start
}

// parseGroup never waits for more jobs to come. It is no one caller's to cancel, and is soon done.
func (p *Parser) parseGroup(g *group) {
	defer close(g.done)
	ctx, pool := context.Background(), p.workers
	g.err = pool.do(ctx, func(w *worker) (err error) {
		runtime.Gosched() // with every core busy, callers can join only if they get to run
		pool.mutex.Lock()
		if pool.gathering[p.options] == g {
			delete(pool.gathering, p.options)
		}
		pool.mutex.Unlock()
		g.results, err = p.parseUnits(ctx, w, g.units)
		return err
	})
}
