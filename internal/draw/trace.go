package draw

import (
	"fmt"
	"slices"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/transition"
	"github.com/stemma/stemma/tree"
)

// A row of a trace shows only the words nearest to where the stack meets the buffer.
const (
	maxSideWidth = 40
	maxSideWords = 12
	maxWordWidth = 18
)

// Derive returns the static oracle's moves for a sentence's tree. With no system named,
// it takes arc-standard for a projective tree and swap for any other.
func Derive(s *conllu.Sentence, systemName string) (*conllu.Derivation, error) {
	if err := s.CheckTree(); err != nil {
		return nil, err
	}
	heads := s.Heads()
	if gap := slices.Index(heads, conllu.NoHead); gap >= 0 {
		return nil, textio.Errorf(s.File, s.Words[gap].Line, "word %d has no HEAD, and a trace needs the whole tree", gap+1)
	}
	if systemName == "" {
		if systemName = transition.ArcStandard.String(); !tree.IsProjective(heads) {
			systemName = transition.ArcSwap.String()
		}
	}
	// Each word gets a label of its own, its index, so a move's label names its dependent.
	system, err := newSystem(systemName, len(heads)+1, s.Root()-1)
	if err != nil {
		return nil, err
	}
	labels := make([]int, len(heads))
	for i := range labels {
		labels[i] = i
	}
	gold, err := system.NewGold(heads, labels)
	if err != nil {
		return nil, err
	}
	moves := system.OracleMoves(gold)
	derivation := &conllu.Derivation{System: systemName, Moves: make([]conllu.Move, len(moves))}
	for i, move := range moves {
		action, dependent := system.Describe(move)
		if derivation.Moves[i].Action = int(action); dependent != transition.None {
			derivation.Moves[i].Label = orNothing(s.Words[dependent].Deprel)
		}
	}
	return derivation, nil
}

func newSystem(name string, labels, rootLabel int) (transition.System, error) {
	kind, err := transition.ParseKind(name)
	if err != nil {
		return transition.System{}, err
	}
	return transition.NewSystem(kind, labels, rootLabel)
}

// AppendTrace appends a table of the sentence's Derivation: the stack and the buffer
// at each step, and the move that is made there. Without one it appends only the heading.
func AppendTrace(dst []byte, s *conllu.Sentence) ([]byte, error) {
	if s.Derivation == nil {
		return append(appendHeading(dst, s), '\n'), nil
	}
	// With one label beside the root's, a move's number is its action's.
	system, err := newSystem(s.Derivation.System, 2, 0)
	if err != nil {
		return dst, err
	}
	moves := make([]transition.Move, len(s.Derivation.Moves))
	for i, move := range s.Derivation.Moves {
		moves[i] = transition.Move(move.Action)
	}
	table := newTraceTable(s)
	out := table.appendHeader(fmt.Appendf(appendHeading(dst, s), "# system: %s\n", s.Derivation.System))
	steps, built := 0, make([]int, len(s.Words))
	for config, move := range system.NewWalker().Replay(0, len(s.Words), moves) {
		action, _ := system.Describe(move)
		out = table.appendRow(out, steps+1, config, action, s.Derivation.Moves[steps].Label)
		if steps++; action == transition.Root {
			config.Arcs(built, make([]int, len(built)))
		}
	}
	if steps < len(moves) {
		return dst, textio.Errorf(s.File, s.Line, "move %d is not legal in %s", steps+1, s.Derivation.System)
	}
	if !slices.Equal(built, s.Heads()) {
		out = append(out, "# these moves build the tree with its non-projective arcs lifted\n"...)
	}
	return append(out, '\n'), nil
}

type traceTable struct {
	// forms is indexed by word ID, with the root at 0.
	forms                []cell
	stepWidth, sideWidth int
	shown                []cell
}

func newTraceTable(s *conllu.Sentence) *traceTable {
	t := &traceTable{forms: make([]cell, 1, len(s.Words)+1), stepWidth: max(len("step"), digits(len(s.Derivation.Moves)))}
	t.forms[0] = newCell("[root]", maxWordWidth)
	t.sideWidth = t.forms[0].width
	for i := range s.Words {
		t.forms = append(t.forms, newCell(s.Words[i].Form, maxWordWidth))
		t.sideWidth = min(maxSideWidth, t.sideWidth+1+t.forms[i+1].width)
	}
	return t
}

func (t *traceTable) appendHeader(dst []byte) []byte {
	return fmt.Appendf(dst, "%*s  %*s │ %-*s  move\n", t.stepWidth, "step", t.sideWidth, "stack", t.sideWidth, "buffer")
}

func (t *traceTable) appendRow(dst []byte, step int, config *transition.Config, action transition.Action, label string) []byte {
	dst = appendNumber(dst, step, t.stepWidth)
	width := t.gather(config.Stack)
	slices.Reverse(t.shown)
	dst = append(t.appendShown(appendSpaces(dst, 2+t.sideWidth-width)), " │ "...)
	width = t.gather(config.Buffer)
	dst = append(appendSpaces(t.appendShown(dst), t.sideWidth-width+2), action.String()...)
	if label != "" {
		dst = newCell(label, maxTagWidth).append(append(dst, ' '))
	}
	return append(dst, '\n')
}

// gather sets shown to as many words of the stack or the buffer as fit, and returns their width.
func (t *traceTable) gather(at func(int) *transition.Node) int {
	t.shown = t.shown[:0]
	width := -1
	for i, word := 0, at(0).Word; word != transition.None; i++ {
		form, room := t.forms[word], maxSideWidth
		if word = at(i + 1).Word; word != transition.None {
			room -= 2 // for the sign that there is more
		}
		if i == maxSideWords || width+1+form.width > room {
			t.shown = append(t.shown, cell{text: more})
			return width + 2
		}
		t.shown, width = append(t.shown, form), width+1+form.width
	}
	return max(width, 0)
}

func (t *traceTable) appendShown(dst []byte) []byte {
	for i, form := range t.shown {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = form.append(dst)
	}
	return dst
}
