package transition

import "math/rand/v2"

// A Policy says which moves a roll-in follows. The zero value follows the static oracle.
type Policy struct {
	// Dynamic selects the dynamic oracle, which needs a Scorer. The walk then
	// follows the cheapest move that scores best.
	Dynamic bool
	// Explore is the probability of following the legal move that scores best
	// instead. It needs Dynamic and Random. Swaps are always the oracle's.
	Explore float64
	Random  *rand.Rand
}

// A Visit is one training example. It is valid during the call that hands it over.
type Visit struct {
	Config *Config
	// Cheapest is the part of Legal that is right, and is never empty. Where the
	// two are equal there is nothing to learn.
	Legal, Cheapest MoveSet
	// Scores is the Scorer's row for Config, or nil with the static oracle.
	Scores []float32
}

// RollIn walks the sentences together, hands every configuration on the way to
// visit, and returns the final ones. The static oracle never calls scorer, which
// may then be nil. In a tree with gaps among its heads, the static oracle too
// counts as cheapest every move that loses no given arc.
func (w *Walker) RollIn(scorer Scorer, golds []*Gold, policy Policy, visit func(*Visit)) []Config {
	w.reset()
	for i, gold := range golds {
		w.addSentence(gold.Words())
		if i == len(w.oracles) {
			w.oracles = append(w.oracles, oracle{})
		}
		w.oracles[i].reset(gold)
	}
	for ; len(w.active) > 0; w.retire() {
		var scores rows
		if policy.Dynamic {
			scores = w.score(scorer)
		}
		for i := range w.active {
			c := &w.active[i]
			o := &w.oracles[c.Sentence]
			w.visit = Visit{Config: c, Legal: c.Legal(), Scores: scores.at(i)}
			move := w.decide(o, &w.visit, policy)
			visit(&w.visit)
			o.advance(c, move.action())
			c.apply(move)
		}
	}
	return w.results
}

// decide fills in v.Cheapest and returns the move to follow.
func (w *Walker) decide(o *oracle, v *Visit, policy Policy) Move {
	if policy.Dynamic || o.gold.partial {
		v.Cheapest = o.cheapest(v.Config, v.Legal, &w.forecast)
	}
	if !policy.Dynamic {
		static := o.gold.staticMoves(v.Config)
		if !o.gold.partial {
			v.Cheapest = static
		}
		return static.first()
	}
	if policy.Explore > 0 && !v.Cheapest.hasAction(Swap) && policy.Random.Float64() < policy.Explore {
		allowed := v.Legal
		allowed.plain &^= 1 << Swap
		return allowed.Best(v.Scores)
	}
	return v.Cheapest.Best(v.Scores)
}
