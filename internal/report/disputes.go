package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/draw"
)

const (
	disputesShown = 10
	// readableWords is the longest sentence that fits across the page. Longer ones would fill the list.
	readableWords = 18
)

// A dispute is a sentence on which the systems disagree or, if there is only one, in which it errs.
type dispute struct {
	gold   *conllu.Sentence
	parses []*conllu.Sentence
	// marks picks out the words in dispute, and count is their number.
	marks []draw.Mark
	count int
}

func (d *dispute) isLong() bool { return len(d.gold.Words) > readableWords }

// disputes returns those with the most words in dispute, short sentences before long ones.
// It passes over a sentence that some system split into other words.
func (c *Comparison) disputes() []dispute {
	parses := make([]map[string][]*conllu.Sentence, len(c.systems))
	for i, system := range c.systems {
		parses[i] = map[string][]*conllu.Sentence{}
		for _, sentence := range system.Sentences {
			key := joinForms(sentence)
			parses[i][key] = append(parses[i][key], sentence)
		}
	}
	var short, long []dispute
	for _, gold := range c.gold {
		d, key := dispute{gold: gold}, joinForms(gold)
		for _, byForms := range parses {
			if same := byForms[key]; len(same) > 0 {
				d.parses, byForms[key] = append(d.parses, same[0]), same[1:]
			}
		}
		if len(d.parses) < len(c.systems) {
			continue
		}
		switch d.markWords(); {
		case d.count == 0:
		case d.isLong():
			long = append(long, d)
		default:
			short = append(short, d)
		}
	}
	mostFirst := func(a, b dispute) int { return cmp.Compare(b.count, a.count) }
	slices.SortStableFunc(short, mostFirst)
	slices.SortStableFunc(long, mostFirst)
	all := append(short, long...)
	return all[:min(len(all), disputesShown)]
}

func joinForms(s *conllu.Sentence) string {
	var forms strings.Builder
	for i := range s.Words {
		forms.WriteString(s.Words[i].Form)
		forms.WriteByte('\t')
	}
	return forms.String()
}

func (d *dispute) markWords() {
	reference := d.parses[0]
	if len(d.parses) == 1 {
		reference = d.gold
	}
	d.marks = make([]draw.Mark, len(d.gold.Words))
	for i := range d.marks {
		if slices.ContainsFunc(d.parses, func(parse *conllu.Sentence) bool { return judge(&reference.Words[i], &parse.Words[i]) != draw.Plain }) {
			d.marks[i] = draw.Differing
			d.count++
		}
	}
}

// judge compares arcs as the scores do: without subtypes, and not at all where the gold head is a gap.
func judge(gold, parsed *conllu.Word) draw.Mark {
	switch {
	case gold.Head == conllu.NoHead:
		return draw.Plain
	case gold.Head != parsed.Head:
		return draw.WrongHead
	case withoutSubtype(gold.Deprel) != withoutSubtype(parsed.Deprel):
		return draw.WrongLabel
	}
	return draw.Plain
}

func withoutSubtype(label string) string {
	relation, _, _ := strings.Cut(label, ":")
	return relation
}
