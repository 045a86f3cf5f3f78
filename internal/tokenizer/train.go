package tokenizer

import (
	"context"
	"slices"
	"strings"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// trainingWindow is short, so that a batch holds many sequences.
const trainingWindow = 64

// lowerCaseShare of the windows are read in lower case, since people do not always capitalize.
const lowerCaseShare = 0.05

// Task returns the training of the tokenizer. dev may be empty.
func (m *Model) Task(train, dev []*conllu.Sentence, plan trainer.Plan, dropout float64, threads int) trainer.Task {
	var lessons []lesson
	var windows []window
	for i, paragraph := range goldParagraphs(train) {
		lessons = append(lessons, m.atomizer.lesson(paragraph))
		windows = appendWindows(windows, i, len(lessons[i].atoms), trainingWindow)
	}
	task := trainer.Task{Name: "tokenizer", Plan: plan}
	for _, w := range windows {
		task.Sizes = append(task.Sizes, w.to-w.from)
	}
	task.Start = trainer.Neural(func(g *nn.Graph) trainer.Network {
		l := &learner{network: m.forward(g, dropout), spec: m.spec, lessons: lessons, windows: windows}
		return trainer.Network{Load: l.load, Losses: []*nn.Value{
			g.ClassLoss(l.boundaries, &l.goldBoundaries, 1, 0),
			g.ClassLoss(l.expansions, &l.goldExpansions, 1, 0),
			g.ClassLoss(g.Linear(m.tag, l.encoding.Top()), &l.goldTags, 0.5, 0),
		}}
	})
	if len(dev) > 0 {
		task.Evaluate = func(ctx context.Context) ([]checkpoints.Score, error) { return m.evaluate(ctx, dev, threads) }
	}
	return task
}

type learner struct {
	*network
	spec                                     *Spec
	lessons                                  []lesson
	windows                                  []window
	goldBoundaries, goldExpansions, goldTags []int32
}

func (l *learner) load(shard trainer.Shard) {
	l.encoding.Begin(shard.Random)
	l.goldBoundaries, l.goldExpansions, l.goldTags = l.goldBoundaries[:0], l.goldExpansions[:0], l.goldTags[:0]
	for _, example := range shard.Examples {
		w := l.windows[example]
		lesson := &l.lessons[w.paragraph]
		var recase func(string) string
		if shard.Random.Float64() < lowerCaseShare {
			recase = strings.ToLower
		}
		first := l.add(lesson.text, lesson.atoms, w, recase)
		for rows := len(l.encoding.Sentences); len(l.goldTags) < rows; {
			l.goldBoundaries, l.goldExpansions = append(l.goldBoundaries, data.Unknown), append(l.goldExpansions, data.Unknown)
			l.goldTags = append(l.goldTags, data.Unknown)
		}
		for i := w.from; i < w.to; i++ {
			row := first + i - w.from
			if l.goldBoundaries[row] = lesson.boundaries[i]; lesson.words[i] == nil {
				continue
			}
			l.goldTags[row] = l.spec.Tags.ID(lesson.words[i].UPOS)
			if split, ok := lesson.splits[i]; !ok {
				l.goldExpansions[row] = 0
			} else if class := l.spec.classes[split]; class != data.Unknown {
				l.goldExpansions[row] = 1 + class
			}
		}
	}
	l.encoding.Finish()
}

// sentenceWeight is what the sentence score counts for, beside the word score, in choosing the best epoch.
const sentenceWeight = 0.2

func (m *Model) evaluate(ctx context.Context, dev []*conllu.Sentence, threads int) ([]checkpoints.Score, error) {
	var passages []Passage
	for _, paragraph := range goldParagraphs(dev) {
		passages = append(passages, Passage{Text: paragraph.text})
	}
	parts := slices.Collect(slices.Chunk(passages, (len(passages)+threads-1)/threads))
	results := make([][]*conllu.Sentence, len(parts))
	if err := parallel.Each(threads, len(parts), func(_, i int) error {
		for _, split := range m.NewSplitter(nn.Int8).Split(parts[i], false) {
			results[i] = append(results[i], split.Sentences...)
		}
		return ctx.Err()
	}); err != nil {
		return nil, err
	}
	result, err := eval.Score(dev, slices.Concat(results...))
	if err != nil {
		// Forms with control characters do not survive as text, so there is nothing to score. Every epoch ties, and the last is kept.
		return []checkpoints.Score{{Name: "Splitting"}}, nil
	}
	words, sentences := result.Words.F1(), result.Sentences.F1()
	return []checkpoints.Score{
		{Name: "Splitting", Value: (1-sentenceWeight)*words + sentenceWeight*sentences},
		{Name: "Words", Value: words}, {Name: "Sentences", Value: sentences},
	}, nil
}
