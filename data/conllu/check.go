package conllu

import (
	"errors"
	"strconv"
	"strings"

	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/tree"
)

// CheckTree returns an *Error unless the given heads can be part of a tree with one root.
// Heads may be gaps.
func (s *Sentence) CheckTree() error {
	if faults := s.treeFaults(); len(faults) > 0 {
		return faults[0]
	}
	return nil
}

func (s *Sentence) treeFaults() []*Error {
	var faults []*Error
	var roots []int
	complete := len(s.Words) > 0
	for i := range s.Words {
		word := &s.Words[i]
		labelledRoot := strings.EqualFold(word.Deprel, "root")
		complete = complete && word.Head != NoHead
		switch {
		case word.Head < NoHead || word.Head > len(s.Words):
			faults = append(faults, s.headOutOfRange(i))
		case word.Head == 0 || word.Head == NoHead && labelledRoot:
			roots = append(roots, i)
		case labelledRoot:
			faults = append(faults, textio.Errorf(s.File, word.Line, "word %d has DEPREL %s but HEAD %d", i+1, word.Deprel, word.Head))
		}
	}
	switch {
	case len(roots) == 0 && complete:
		faults = append(faults, textio.Errorf(s.File, s.Line, "no root: no word has HEAD 0"))
	case len(roots) == 2:
		faults = append(faults, textio.Errorf(s.File, s.Words[roots[1]].Line, "two roots, %s", s.nameWords(roots)))
	case len(roots) > 2:
		faults = append(faults, textio.Errorf(s.File, s.Words[roots[1]].Line, "%d roots, %s", len(roots), s.nameWords(roots)))
	}
	for _, cycle := range s.cycles() {
		line := s.Words[cycle[0]].Line
		if len(cycle) == 1 {
			faults = append(faults, textio.Errorf(s.File, line, "word %d is its own head", cycle[0]+1))
		} else {
			faults = append(faults, textio.Errorf(s.File, line, "cycle between %s", s.nameWords(cycle)))
		}
	}
	return faults
}

func (s *Sentence) headOutOfRange(index int) *Error {
	word := &s.Words[index]
	return textio.Errorf(s.File, word.Line, "HEAD %d in a sentence of %d words", word.Head, len(s.Words))
}

// cycles returns the sorted word indexes of every cycle.
func (s *Sentence) cycles() [][]int {
	heads := s.Heads()
	for i, head := range heads {
		if head < 1 || head > len(heads) { // other faults must not hide a cycle
			heads[i] = tree.Gap
		}
	}
	var cycles [][]int
	for {
		cycle, found := errors.AsType[*tree.Error](tree.CheckPartial(heads))
		if !found {
			return cycles
		}
		indexes := make([]int, len(cycle.Words))
		for i, id := range cycle.Words {
			indexes[i], heads[id-1] = id-1, tree.Gap
		}
		cycles = append(cycles, indexes)
	}
}

// nameWords returns "words 5 and 6 (lines 16 and 17)" for two or more word indexes.
func (s *Sentence) nameWords(indexes []int) string {
	const shown = 8
	var ids, lines []string
	for _, i := range indexes[:min(len(indexes), shown)] {
		ids, lines = append(ids, strconv.Itoa(i+1)), append(lines, strconv.Itoa(s.Words[i].Line))
	}
	if len(indexes) > shown {
		ids, lines = append(ids, "more"), append(lines, "more")
	}
	list := func(items []string) string {
		return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
	}
	if s.Words[indexes[0]].Line == 0 {
		return "words " + list(ids)
	}
	return "words " + list(ids) + " (lines " + list(lines) + ")"
}
