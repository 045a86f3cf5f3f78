package eval

import (
	"io"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// Score scores the system's sentences. The two sides must spell the same text, apart from spaces
// and Unicode normalization. A sentence may have several roots, but not a cycle.
func Score(gold, system []*conllu.Sentence) (*Result, error) {
	return score(readSlice(gold), readSlice(system))
}

// ScoreStreams is Score over two readers. It holds only the sentences since
// the two sides last ended one at the same place.
func ScoreStreams(gold, system *conllu.Reader) (*Result, error) {
	return score(gold.Read, system.Read)
}

func readSlice(sentences []*conllu.Sentence) func() (*conllu.Sentence, error) {
	return func() (*conllu.Sentence, error) {
		if len(sentences) == 0 {
			return nil, io.EOF
		}
		next := sentences[0]
		sentences = sentences[1:]
		return next, nil
	}
}

func score(readGold, readSystem func() (*conllu.Sentence, error)) (*Result, error) {
	totals := newTally()
	gold := &side{name: goldSide, read: readGold, relations: totals.relations}
	system := &side{name: systemSide, read: readSystem, relations: totals.relations}
	alignment := newAligner(gold, system)
	for {
		if err := readToCommonEnd(gold, system); err != nil {
			return nil, err
		}
		if err := alignment.advance(); err != nil {
			return nil, err
		}
		// Words left over on one side can still pair with a multiword token of the next sentence.
		if alignment.finished() || gold.ended {
			totals.addPassage(gold, system)
			gold.clear()
			system.clear()
			alignment.restart()
		}
		if gold.ended {
			return totals.finish(), nil
		}
	}
}

// readToCommonEnd reads on until both sides end a sentence at the same place, or both end.
func readToCommonEnd(gold, system *side) error {
	same := len(gold.text)
	for behind := gold; ; {
		if err := behind.readSentence(); err != nil {
			return err
		}
		for shorter := min(len(gold.text), len(system.text)); same < shorter; same++ {
			if gold.text[same] != system.text[same] {
				return textMismatch(gold, system, same)
			}
		}
		switch {
		case len(gold.text) < len(system.text):
			behind = gold
		case len(system.text) < len(gold.text), gold.ended && !system.ended:
			behind = system
		default:
			return nil
		}
		if behind.ended {
			return textMismatch(gold, system, same)
		}
	}
}

func textMismatch(gold, system *side, offset int) error {
	goldLine, goldText := gold.excerpt(offset)
	systemLine, systemText := system.excerpt(offset)
	return textio.Errorf(system.fileName(), systemLine, "the text differs from the gold text: %s here, but %s at %s:%d",
		systemText, goldText, gold.fileName(), goldLine)
}
