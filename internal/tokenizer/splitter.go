package tokenizer

import (
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"

	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

const (
	// predictionWindow is long, so that little is read twice as context.
	predictionWindow = 150
	batchAtoms       = 1400
)

// A Splitter tokenizes on one goroutine, reusing its buffers.
type Splitter struct {
	*Model
	network *network

	// Passage i has atoms starts[i] to starts[i+1]-1, and decisions runs parallel to atoms.
	atoms     []atom
	starts    []int
	decisions []decision
	windows   []window
	firstRows []int
	// doubts holds the expansion scores of the atoms where an expansion may be chosen.
	doubts []float32
}

type decision struct {
	boundary boundary
	// doubt is one more than the place of the atom's scores in doubts, or 0 if its token stays whole.
	doubt int32
}

// NewSplitter returns a tokenizer for one goroutine.
func (m *Model) NewSplitter(mode nn.Mode) *Splitter {
	s := &Splitter{Model: m}
	if m.encoder != nil {
		s.network = m.forward(nn.NewGraph(mode), 0)
	}
	return s
}

func (s *Splitter) passage(i int) ([]atom, []decision) {
	return s.atoms[s.starts[i]:s.starts[i+1]], s.decisions[s.starts[i]:s.starts[i+1]]
}

// decide finds the atoms of the passages, and what ends with each.
func (s *Splitter) decide(passages []Passage) {
	s.atoms, s.starts, s.windows, s.doubts = s.atoms[:0], append(s.starts[:0], 0), s.windows[:0], s.doubts[:0]
	for i, passage := range passages {
		if passage.Kind == Tokens {
			s.atoms = appendFields(s.atoms, passage.Text)
		} else {
			s.atoms = s.atomizer.appendAtoms(s.atoms, passage.Text)
			s.windows = appendWindows(s.windows, i, len(s.atoms)-s.starts[i], predictionWindow)
		}
		s.starts = append(s.starts, len(s.atoms))
	}
	s.decisions = slices.Grow(s.decisions[:0], len(s.atoms))[:len(s.atoms)]
	clear(s.decisions)
	if s.network != nil {
		s.predict(passages)
	}
	for i, passage := range passages {
		atoms, decisions := s.passage(i)
		if s.network == nil && passage.Kind != Tokens {
			followUnicode(passage.Text, atoms, decisions)
		}
		s.enforceRules(passage, atoms, decisions)
	}
}

// appendFields appends an atom for each run of text between spaces.
func appendFields(atoms []atom, text string) []atom {
	for rest := strings.TrimLeftFunc(text, IsSpace); rest != ""; {
		start, length := len(text)-len(rest), runLength(rest)
		atoms = append(atoms, atom{int32(start), int32(start + length), letters, true})
		rest = strings.TrimLeftFunc(rest[length:], IsSpace)
	}
	return atoms
}

func (s *Splitter) predict(passages []Passage) {
	slices.SortStableFunc(s.windows, func(a, b window) int { return (a.to - a.from) - (b.to - b.from) })
	for rest := s.windows; len(rest) > 0; rest = rest[len(s.firstRows):] {
		s.network.encoding.Begin(nil)
		s.firstRows = s.firstRows[:0]
		for _, w := range rest {
			if len(s.network.encoding.Sentences) >= batchAtoms {
				break
			}
			atoms, _ := s.passage(w.paragraph)
			s.firstRows = append(s.firstRows, s.network.add(passages[w.paragraph].Text, atoms, w, nil))
		}
		s.network.encoding.Finish()
		boundaries, expansions := s.network.boundaries.Eval(), s.network.expansions.Eval()
		for i, first := range s.firstRows {
			_, decisions := s.passage(rest[i].paragraph)
			for j := range decisions[rest[i].from:rest[i].to] {
				decisions[rest[i].from+j] = s.choose(boundaries.Row(first+j), expansions.Row(first+j))
			}
		}
	}
}

func (s *Splitter) choose(boundaries, expansions []float32) (d decision) {
	inside, token, sentence := boundaries[noBoundary], boundaries[tokenBoundary], boundaries[sentenceBoundary]
	if sentence > max(inside, token) {
		d.boundary = sentenceBoundary
	} else if token > inside {
		d.boundary = tokenBoundary
	}
	if kernel.ArgMax(expansions) != 0 {
		d.doubt = int32(len(s.doubts)) + 1
		s.doubts = append(s.doubts, expansions...)
	}
	return d
}

// expand returns the pieces of a token by the best expansion that fits it, if that scores above leaving it whole.
func (s *Splitter) expand(token string, d decision) (pieces []string, areTokens bool) {
	if d.doubt == 0 || len(token) > maxExpandedBytes || strings.Contains(token, " ") {
		return nil, false
	}
	scores, key := s.doubts[d.doubt-1:], embed.Key(token)
	best := scores[0]
	for i, expansion := range s.expansions {
		if scores[1+i] > best {
			if candidate, tokens := expansion.apply(token, key); candidate != nil {
				best, pieces, areTokens = scores[1+i], candidate, tokens
			}
		}
	}
	return pieces, areTokens
}

// followUnicode sets the boundaries of Unicode's annex 29.
func followUnicode(text string, atoms []atom, decisions []decision) {
	// A line break is only a wrap here, where the annex ends a sentence.
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	word, sentence := words.FromString(text), sentences.FromString(text)
	for i := range len(atoms) - 1 {
		end, next := int(atoms[i].end), int(atoms[i+1].start)
		for word.End() < end && word.Next() {
		}
		for sentence.End() < end && sentence.Next() {
		}
		if sentence.End() <= next {
			decisions[i].boundary = sentenceBoundary
		} else if word.End() == end {
			decisions[i].boundary = tokenBoundary
		}
	}
}

// enforceRules overrides the decisions wherever only one answer can be right.
func (s *Splitter) enforceRules(passage Passage, atoms []atom, decisions []decision) {
	tokenStart := 0
	for i := range atoms {
		d := &decisions[i]
		if i == len(atoms)-1 {
			d.boundary = sentenceBoundary
		} else {
			next := atoms[i+1]
			inNumber := i > 0 && atoms[i-1].class == digits && !atoms[i].spaced && !next.spaced && next.class == digits
			if passage.Kind != Paragraph || inNumber {
				d.boundary = min(d.boundary, tokenBoundary)
			}
			if atoms[i].class == address || next.class == address || next.end-atoms[tokenStart].start > maxAtomBytes ||
				next.spaced && (passage.Kind == Tokens || !s.spec.InnerSpaces) {
				d.boundary = max(d.boundary, tokenBoundary)
			}
		}
		if atoms[i].class == address {
			d.doubt = 0
		}
		if d.boundary != noBoundary {
			tokenStart = i + 1
		}
	}
}
