package transition

import "math"

// beams is the scratch memory of a beam search over a batch.
type beams struct {
	sentences []beam
	// standings runs parallel to Walker.active, where each beam is contiguous and best first.
	standings, nextStandings []standing
	next                     []Config
	candidates               []candidate
	violation                Violation
}

// A standing says how a configuration has fared.
type standing struct {
	score float64
	// correct says that all its moves are the static oracle's.
	correct bool
}

// A beam is the state of one sentence's search.
type beam struct {
	// room is the width less the configurations that have finished. Those keep
	// their place, since with swaps some finish before others.
	room     int
	finished bool
	// best is the standing of the sentence's entry in Walker.results.
	best standing
	// gold is the best correct configuration that finished or that fell out.
	gold    Config
	hasGold bool
}

// A candidate is a move from Walker.active[parent].
type candidate struct {
	score  float64
	parent int
	move   Move
}

// A Violation is a sentence on which a beam preferred wrong moves. It is valid
// during the call that hands it over.
type Violation struct {
	Sentence int
	// Gold and Predicted run from the start to where the gold moves fell out of
	// the beam, or else to the end.
	Gold, Predicted []Move
	// Shared is the number of moves that both begin with.
	Shared int
}

// EarlyUpdate searches each sentence with a beam until no sequence of the static
// oracle is left in it (Collins and Roark 2004). After all scoring is over, it
// calls update for each sentence whose best sequence is wrong. A gap among the
// labels accepts any label; gaps among the heads are filled as by tree.Complete.
func (w *Walker) EarlyUpdate(scorer Scorer, golds []*Gold, width int, update func(*Violation)) {
	w.reset()
	for _, gold := range golds {
		w.addSentence(gold.Words())
	}
	w.search(scorer, max(width, 1), golds)
	v := &w.beams.violation
	for i := range golds {
		b := &w.beams.sentences[i]
		if !b.hasGold || b.best.correct {
			continue
		}
		*v = Violation{Sentence: i, Gold: b.gold.AppendMoves(v.Gold[:0]), Predicted: w.results[i].AppendMoves(v.Predicted[:0])}
		for v.Gold[v.Shared] == v.Predicted[v.Shared] {
			v.Shared++
		}
		update(v)
	}
}

// search runs the beams to their end. With golds, it stops each at its first violation.
func (w *Walker) search(scorer Scorer, width int, golds []*Gold) {
	s := &w.beams
	s.sentences, s.standings = s.sentences[:0], s.standings[:0]
	for range w.results {
		s.sentences = append(s.sentences, beam{room: width})
	}
	for range w.active {
		s.standings = append(s.standings, standing{correct: golds != nil})
	}
	for len(w.active) > 0 {
		scores := w.score(scorer)
		s.next, s.nextStandings = s.next[:0], s.nextStandings[:0]
		for from, to := 0, 0; from < len(w.active); from = to {
			sentence := w.active[from].Sentence
			for to < len(w.active) && w.active[to].Sentence == sentence {
				to++
			}
			w.shortlist(scores, from, to, s.sentences[sentence].room)
			if golds == nil {
				w.advanceBeam(nil)
			} else if !w.stopEarly(scores, from, to, golds[sentence]) {
				w.advanceBeam(golds[sentence])
			}
		}
		w.active, s.next = s.next, w.active
		s.standings, s.nextStandings = s.nextStandings, s.standings
	}
}

// shortlist puts the best moves from active[from:to] into candidates, best first.
func (w *Walker) shortlist(scores rows, from, to, room int) {
	list := w.beams.candidates[:0]
	worst, full := 0.0, false
	for parent := from; parent < to; parent++ {
		row, base := scores.at(parent), w.beams.standings[parent].score
		for m := range w.active[parent].Legal().All() {
			if score := base + float64(row[m]); score > worst || !full {
				list = insertCandidate(list, candidate{score, parent, m}, room)
				worst, full = list[len(list)-1].score, len(list) == room
			}
		}
	}
	w.beams.candidates = list
}

// insertCandidate puts c behind its equals, and drops the last of a full list.
func insertCandidate(list []candidate, c candidate, room int) []candidate {
	if math.IsNaN(c.score) {
		c.score = math.Inf(-1)
	}
	if len(list) < room {
		list = append(list, c)
	}
	at := len(list) - 1
	for ; at > 0 && list[at-1].score < c.score; at-- {
		list[at] = list[at-1]
	}
	list[at] = c
	return list
}

func (w *Walker) isCorrect(c candidate, gold *Gold) bool {
	return w.beams.standings[c.parent].correct && gold.staticMoves(&w.active[c.parent]).Has(c.move)
}

func (w *Walker) successor(c candidate) Config {
	config := w.active[c.parent]
	config.apply(c.move)
	return config
}

// advanceBeam makes the shortlisted moves.
func (w *Walker) advanceBeam(gold *Gold) {
	s := &w.beams
	for _, c := range s.candidates {
		config, now := w.successor(c), standing{c.score, w.isCorrect(c, gold)}
		if !config.done() {
			s.next, s.nextStandings = append(s.next, config), append(s.nextStandings, now)
			continue
		}
		b := &s.sentences[config.Sentence]
		b.room--
		if !b.finished || now.score > b.best.score {
			w.results[config.Sentence], b.best, b.finished = config, now, true
		}
		// Correct sequences have one length, so the first to finish is the best.
		if now.correct && !b.hasGold {
			b.gold, b.hasGold = config, true
		}
	}
}

// stopEarly records a violation, and reports it, if the shortlist has lost the gold moves.
func (w *Walker) stopEarly(scores rows, from, to int, gold *Gold) bool {
	s := &w.beams
	for _, c := range s.candidates {
		if w.isCorrect(c, gold) {
			return false
		}
	}
	for parent := from; parent < to; parent++ {
		if config := &w.active[parent]; s.standings[parent].correct {
			move := gold.staticMoves(config).Best(scores.at(parent))
			s.sentences[config.Sentence] = beam{gold: w.successor(candidate{parent: parent, move: move}), hasGold: true}
			w.results[config.Sentence] = w.successor(s.candidates[0])
			return true
		}
	}
	return false // the gold moves have finished already
}
