package transition

import "iter"

// A Scorer scores the moves of many configurations at once.
type Scorer interface {
	// Score returns a row for each of one or more configurations, indexed by
	// Move. Rows have one length, which may exceed System.Moves, and need stay
	// valid only until the next call. Scores of illegal moves are ignored.
	// A beam adds scores up, so a classifier should give it log-probabilities.
	Score(configs []Config) []float32
}

// A Walker steps batches of sentences through a system. It holds scratch memory,
// so that walks allocate nothing once it has grown, and serves one goroutine at a time.
type Walker struct {
	system          System
	arena, replayed arena
	// active holds the unfinished configurations, and results one for each sentence.
	active, results []Config
	legal           []MoveSet
	beams           beams
	oracles         []oracle
	forecast        forecast
	visit           Visit
	replaying       Config
}

// NewWalker returns a Walker for the system.
func (s System) NewWalker() *Walker { return &Walker{system: s} }

func (w *Walker) reset() {
	w.arena.reset(w.system)
	w.active, w.results = w.active[:0], w.results[:0]
}

func (w *Walker) addSentence(words int) {
	c := w.arena.start(len(w.results), words)
	w.results = append(w.results, c)
	if words > 0 {
		w.active = append(w.active, c)
	}
}

// rows holds the scores of the active configurations.
type rows struct {
	scores []float32
	stride int
	moves  int
}

func (r rows) at(i int) []float32 { return r.scores[i*r.stride:][:r.moves] }

func (w *Walker) score(scorer Scorer) rows {
	scores := scorer.Score(w.active)
	return rows{scores, len(scores) / len(w.active), w.system.Moves()}
}

// Parse parses sentences of the given lengths together, with a beam of the given
// width, and returns the final configuration of each, valid until the next walk.
// A width of 1 or less is greedy parsing.
func (w *Walker) Parse(scorer Scorer, lengths []int, width int) []Config {
	w.reset()
	for _, words := range lengths {
		w.addSentence(words)
	}
	if width > 1 {
		w.search(scorer, width, nil)
		return w.results
	}
	for w.makeForcedMoves(); len(w.active) > 0; w.makeForcedMoves() {
		scores := w.score(scorer)
		for i := range w.active {
			w.active[i].apply(w.legal[i].Best(scores.at(i)))
		}
	}
	return w.results
}

// makeForcedMoves takes each configuration to its next real choice, which saves
// scoring, and notes the legal moves there.
func (w *Walker) makeForcedMoves() {
	w.legal = w.legal[:0]
	for i := range w.active {
		c := &w.active[i]
		legal := c.Legal()
		for ; legal.Len() == 1; legal = c.Legal() {
			c.apply(legal.first())
		}
		if !c.done() {
			w.legal = append(w.legal, legal)
		}
	}
	w.retire()
}

// retire moves the finished configurations from active to results.
func (w *Walker) retire() {
	kept := w.active[:0]
	for i := range w.active {
		if c := &w.active[i]; c.done() {
			w.results[c.Sentence] = *c
		} else {
			kept = append(kept, *c)
		}
	}
	w.active = kept
}

// Replay yields each of the moves with the configuration that it was made in,
// whose Sentence is the one given. It stops at an illegal move. It leaves other
// walks and their results alone, but one Replay must end before the next begins.
func (w *Walker) Replay(sentence, words int, moves []Move) iter.Seq2[*Config, Move] {
	return func(yield func(*Config, Move) bool) {
		w.replayed.reset(w.system)
		w.replaying = w.replayed.start(sentence, words)
		for _, m := range moves {
			if m < 0 || !w.replaying.Legal().Has(m) || !yield(&w.replaying, m) {
				return
			}
			w.replaying.apply(m)
		}
	}
}
