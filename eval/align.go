package eval

import (
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// An aligner pairs the words of a passage, by the rules of the official scorer: words with the
// same span, and round multiword tokens the longest common subsequence of the forms.
type aligner struct {
	gold, system *side
	g, s         int // the next word of each side
	lower        cases.Caser

	goldForms, systemForms []string
	common                 []uint16
}

func newAligner(gold, system *side) *aligner {
	return &aligner{gold: gold, system: system, lower: cases.Lower(language.Und)}
}

func (a *aligner) restart() { a.g, a.s = 0, 0 }

func (a *aligner) finished() bool { return a.g == len(a.gold.words) && a.s == len(a.system.words) }

func (a *aligner) pair(g, s int) { a.gold.words[g].partner, a.system.words[s].partner = s, g }

// advance pairs words until one side has no more.
func (a *aligner) advance() error {
	for a.g < len(a.gold.words) && a.s < len(a.system.words) {
		switch gold, system := &a.gold.words[a.g], &a.system.words[a.s]; {
		case gold.inMultiword || system.inMultiword:
			if err := a.pairByForm(a.passMultiwordTokens()); err != nil {
				return err
			}
		case gold.span == system.span:
			a.pair(a.g, a.s)
			a.g++
			a.s++
		case gold.start <= system.start:
			a.g++
		default:
			a.s++
		}
	}
	return nil
}

// passMultiwordTokens moves past the multiword token at hand and all those that overlap it.
// It returns the first word of that stretch on each side.
func (a *aligner) passMultiwordTokens() (firstGold, firstSystem int) {
	gold, system := a.gold.words, a.system.words
	end := system[a.s].end
	if gold[a.g].inMultiword {
		end = gold[a.g].end
		a.s += oneIf(!system[a.s].inMultiword && system[a.s].start < gold[a.g].start)
	} else {
		a.g += oneIf(gold[a.g].start < system[a.s].start)
	}
	firstGold, firstSystem = a.g, a.s
	for within(gold[a.g:], end) || within(system[a.s:], end) {
		var passed *word
		if a.s == len(system) || a.g < len(gold) && gold[a.g].start <= system[a.s].start {
			passed = &gold[a.g]
			a.g++
		} else {
			passed = &system[a.s]
			a.s++
		}
		if passed.inMultiword {
			end = max(end, passed.end)
		}
	}
	return firstGold, firstSystem
}

// within reports whether the first of the words belongs to a stretch that reaches to end.
func within(words []word, end int) bool {
	return len(words) > 0 && (words[0].end <= end || words[0].inMultiword && words[0].start < end)
}

// pairByForm pairs the words just passed by their longest common subsequence.
func (a *aligner) pairByForm(firstGold, firstSystem int) error {
	if (a.g-firstGold)*(a.s-firstSystem) > conllu.MaxWords*conllu.MaxWords {
		return textio.Errorf(a.system.fileName(), a.system.words[firstSystem].Line,
			"multiword tokens overlap those of the gold standard for more than the limit of %d words", conllu.MaxWords)
	}
	a.goldForms = a.appendForms(a.goldForms[:0], a.gold.words[firstGold:a.g])
	a.systemForms = a.appendForms(a.systemForms[:0], a.system.words[firstSystem:a.s])
	gold, system := a.goldForms, a.systemForms

	// common[g*width+s] is the length of the longest common subsequence of gold[g:] and system[s:].
	width := len(system) + 1
	size := (len(gold) + 1) * width
	a.common = slices.Grow(a.common[:0], size)[:size]
	common := a.common
	clear(common)
	for g := len(gold) - 1; g >= 0; g-- {
		for s := len(system) - 1; s >= 0; s-- {
			if at := g*width + s; gold[g] == system[s] {
				common[at] = common[at+width+1] + 1
			} else {
				common[at] = max(common[at+width], common[at+1])
			}
		}
	}
	for g, s := 0, 0; g < len(gold) && s < len(system); {
		switch at := g*width + s; {
		case gold[g] == system[s]:
			a.pair(firstGold+g, firstSystem+s)
			g++
			s++
		case common[at] == common[at+width]:
			g++
		default:
			s++
		}
	}
	return nil
}

func (a *aligner) appendForms(forms []string, words []word) []string {
	for i := range words {
		form := words[i].Form
		if !words[i].inMultiword { // the official scorer removes spaces only from tokens
			form = withoutSpaces(form)
		}
		forms = append(forms, decomposed(a.lower.String(form)))
	}
	return forms
}
