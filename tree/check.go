// Package tree checks, measures and projectivizes dependency trees held as head slices.
//
// Words are numbered from 1. In a head slice, heads[i] is the head of word i+1:
// another word, 0 for the root, or Gap. Every slice with one entry a word is
// indexed in the same way. Only Check and CheckPartial accept any slice; the
// other functions need one that passes CheckPartial.
package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Gap stands for a head or a label that is not given.
const Gap = -1

// A Fault is a reason why heads are not a tree.
type Fault int

// The faults. Heads with no root always have one of them.
const (
	MissingHead Fault = iota
	HeadOutOfRange
	SeveralRoots
	Cycle
)

// An Error says why heads are not a tree.
type Error struct {
	Fault Fault
	// Words are the words at fault, in ascending order. There is at least one.
	Words []int
}

func (e *Error) Error() string {
	words := nameWords(e.Words)
	switch e.Fault {
	case MissingHead:
		return words + " has no head"
	case HeadOutOfRange:
		return "the head of " + words + " is outside the sentence"
	case SeveralRoots:
		return "more than one root: " + words
	}
	if len(e.Words) == 1 {
		return words + " is its own head"
	}
	return words + " form a cycle"
}

func nameWords(words []int) string {
	const most = 10
	if len(words) == 1 {
		return "word " + strconv.Itoa(words[0])
	}
	var names []string
	for _, word := range words[:min(most, len(words))] {
		names = append(names, strconv.Itoa(word))
	}
	if len(words) > most {
		names = append(names, fmt.Sprintf("%d more", len(words)-most))
	}
	last := len(names) - 1
	return "words " + strings.Join(names[:last], ", ") + " and " + names[last]
}

// Check returns an *Error unless heads is empty or a tree with exactly one root.
func Check(heads []int) error {
	if i := slices.Index(heads, Gap); i >= 0 {
		return &Error{MissingHead, []int{i + 1}}
	}
	return CheckPartial(heads)
}

// CheckPartial returns an *Error unless the gaps in heads can be filled so that it passes Check.
func CheckPartial(heads []int) error {
	var roots []int
	for i, head := range heads {
		if head < Gap || head > len(heads) {
			return &Error{HeadOutOfRange, []int{i + 1}}
		}
		if head == 0 {
			roots = append(roots, i+1)
		}
	}
	if len(roots) > 1 {
		return &Error{SeveralRoots, roots}
	}
	if cycle := findCycle(heads); cycle != nil {
		return &Error{Cycle, cycle}
	}
	return nil
}

func findCycle(heads []int) []int {
	reachedFrom := make([]int, len(heads)+1)
	for start := 1; start <= len(heads); start++ {
		word := start
		for word > 0 && reachedFrom[word] == 0 {
			reachedFrom[word] = start
			word = heads[word-1]
		}
		if word > 0 && reachedFrom[word] == start {
			cycle := []int{word}
			for next := heads[word-1]; next != word; next = heads[next-1] {
				cycle = append(cycle, next)
			}
			slices.Sort(cycle)
			return cycle
		}
	}
	return nil
}
