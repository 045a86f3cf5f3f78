package server

import (
	"context"
	"strings"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/draw"
	"github.com/stemma/stemma/transition"
)

// maxSteppedWords bounds a sentence whose tree is drawn again after each arc.
const maxSteppedWords = 80

// A derivation is the states through which a transition parser goes.
type derivation struct {
	System string `json:"system"`
	// Forms is indexed by word ID, with the root at 0.
	Forms  []string `json:"forms"`
	States []state  `json:"states"`
	// Drawings shows the tree with no arcs, and after each new one.
	Drawings []string `json:"drawings"`
}

type state struct {
	Stack   []int `json:"stack"`
	Buffer  []int `json:"buffer"`
	Drawing int   `json:"drawing"`
	// Move is the one that is made next. The last state has none.
	Move string `json:"move"`
}

// drawMoves is /page/moves.
func (s *Server) drawMoves(ctx context.Context, x *exchange, body []byte) error {
	_, model, sentences, err := s.readPage(ctx, x, body)
	switch {
	case err != nil:
		return err
	case !model.hasMoves():
		return badRequest("the model %q is not a transition parser, and makes no moves", model.Name)
	case len(sentences) != 1 || x.words == 0 || x.words > maxSteppedWords:
		return badRequest("moves are shown for one sentence of up to %d words", maxSteppedWords)
	}
	if err := model.annotate(ctx, sentences, stemma.Options{Trace: true}); err != nil {
		return err
	}
	d, err := replay(sentences[0])
	if err != nil {
		return err
	}
	return sendJSON(x, d)
}

// replay walks through a sentence's Derivation, taking its tree apart and building it again.
func replay(sentence *stemma.Sentence) (*derivation, error) {
	kind, err := transition.ParseKind(sentence.Derivation.System)
	if err != nil {
		return nil, err
	}
	// With one label beside the root's, a move's number is its action's.
	system, err := transition.NewSystem(kind, 2, 0)
	if err != nil {
		return nil, err
	}
	made, words := sentence.Derivation.Moves, sentence.Words
	moves := make([]transition.Move, len(made))
	for i, move := range made {
		moves[i] = transition.Move(move.Action)
	}
	d := &derivation{System: kind.String(), Forms: []string{"root"}}
	heads, labels := make([]int, len(words)), make([]int, len(words))
	for i := range words {
		d.Forms = append(d.Forms, words[i].Form)
		words[i].Head, words[i].Deprel, heads[i] = conllu.NoHead, conllu.Gap, conllu.NoHead
	}
	d.Drawings = []string{string(draw.AppendSVG(nil, sentence, nil))}
	for config, move := range system.NewWalker().Replay(0, len(words), moves) {
		config.Arcs(heads, labels)
		d.drawNewArc(sentence, heads)
		action, _ := system.Describe(move)
		d.States = append(d.States, state{
			Stack: config.AppendStack(nil), Buffer: config.AppendBuffer([]int{}), Drawing: len(d.Drawings) - 1,
			Move: strings.TrimSpace(action.String() + " " + made[len(d.States)].Label),
		})
		if action == transition.Root {
			heads[config.Stack(0).Word-1] = 0
		}
	}
	d.drawNewArc(sentence, heads)
	d.States = append(d.States, state{Stack: []int{0}, Buffer: []int{}, Drawing: len(d.Drawings) - 1})
	return d, nil
}

// drawNewArc adds to the sentence the arc that the last move has made, if it made one.
func (d *derivation) drawNewArc(sentence *stemma.Sentence, heads []int) {
	for i, head := range heads {
		if word := &sentence.Words[i]; word.Head != head {
			word.Head, word.Deprel = head, sentence.Derivation.Moves[len(d.States)-1].Label
			d.Drawings = append(d.Drawings, string(draw.AppendSVG(nil, sentence, append(make([]draw.Mark, i), draw.Differing))))
		}
	}
}
