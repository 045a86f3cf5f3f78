package linear

import "slices"

var arcPositions = []string{"h-2", "h-1", "h", "h+1", "h+2", "d-2", "d-1", "d", "d+1", "d+2", "b"}

// The places of h, d and b among the arcPositions.
const (
	headPosition      = margin
	dependentPosition = 3*margin + 1
	betweenPosition   = 4*margin + 2
)

// maxBetween bounds the tags between two words that their arc sees, which keeps scoring quadratic whatever the tag set.
const maxBetween = 16

// An arcScorer scores every arc of a sentence. It serves one goroutine.
//
// A template's hash is a sum over its atoms, so each word's shares of it, as head,
// as dependent and as a word between, are worked out once and an arc only adds them.
type arcScorer struct {
	plain, between templates
	weights        *table

	words sentence
	// asHead and asDependent have for each word a share of every template, and asBetween of the between ones.
	asHead, asDependent, asBetween []feature
	// passed lists the words between an arc's ends that count.
	passed   []int
	features []feature
	scores   []float32
}

func (m *graphModel) newScorer(weights *table) *arcScorer {
	most := len(m.arcTemplates) + (maxBetween+1)*len(m.betweenTemplates)
	return &arcScorer{plain: m.arcTemplates, between: m.betweenTemplates, weights: weights, features: make([]feature, most)}
}

func (s *arcScorer) load(words sentence) {
	s.words, s.asHead, s.asDependent, s.asBetween = words, s.asHead[:0], s.asDependent[:0], s.asBetween[:0]
	var head, dependent, between view
	for word := range words.words() + 1 {
		for offset := -margin; offset <= margin; offset++ {
			head.setToken(headPosition+offset, words.at(word+offset))
			dependent.setToken(dependentPosition+offset, words.at(word+offset))
		}
		between.setToken(betweenPosition, words.at(word))
		s.asHead = s.between.appendFeatures(s.plain.appendFeatures(s.asHead, &head, 0), &head, 0)
		s.asDependent = s.between.appendFeatures(s.plain.appendFeatures(s.asDependent, &dependent, 0), &dependent, 0)
		s.asBetween = s.between.appendFeatures(s.asBetween, &between, 0)
	}
}

// score returns a square of scores by dependent and head, the root first, valid until the next call.
func (s *arcScorer) score(words sentence) []float32 {
	s.load(words)
	size := words.words() + 1
	s.scores = slices.Grow(s.scores[:0], size*size)[:size*size]
	for dependent := 1; dependent < size; dependent++ {
		for step := -1; step <= 1; step += 2 {
			s.passed = s.passed[:0]
			for head := dependent + step; head >= 0 && head < size; head += step {
				byDirection, byLength := arcLanes(head, dependent)
				s.scores[dependent*size+head] = s.weights.sumTwo(s.join(head, dependent), byDirection, byLength)
				s.pass(head)
			}
		}
	}
	return s.scores
}

func arcLanes(head, dependent int) (byDirection, byLength uint32) {
	byDirection = side(head, dependent)
	return byDirection, byDirection + 2*(1+lengthClass(head, dependent))
}

// pass notes a word on the way from a dependent to its head, if its UPOS is new.
func (s *arcScorer) pass(word int) {
	tag := s.words.at(word)[coarseTag]
	if len(s.passed) < maxBetween && !slices.ContainsFunc(s.passed, func(other int) bool { return s.words.at(other)[coarseTag] == tag }) {
		s.passed = append(s.passed, word)
	}
}

// join returns the features of an arc over the words passed, valid until the next call.
func (s *arcScorer) join(head, dependent int) []feature {
	plain, between := len(s.plain), len(s.between)
	all := plain + between
	heads, dependents := s.asHead[head*all:][:all], s.asDependent[dependent*all:][:all]
	features := s.features[:plain+between*len(s.passed)]
	for t, share := range heads[:plain] {
		features[t] = share + dependents[t]
	}
	for t := range between {
		ends := heads[plain+t] + dependents[plain+t]
		for i, word := range s.passed {
			features[plain+i*between+t] = ends + s.asBetween[word*between+t]
		}
	}
	return features
}

// look returns the features of one arc of the sentence that was scored last, valid until the next call.
func (s *arcScorer) look(head, dependent int) []feature {
	step := 1 - 2*int(side(head, dependent))
	s.passed = s.passed[:0]
	for word := dependent + step; word != head; word += step {
		s.pass(word)
	}
	return s.join(head, dependent)
}
