package embed

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/nn"
)

// The first rows of the word and character tables stand for no item of their vocabularies.
const (
	unknownRow = iota
	// boundaryRow is the root among words, and the edge of a word among characters.
	boundaryRow
	reservedRows
)

// characterWidth is the width of a character's embedding.
const characterWidth = 32

const characterDropout = 0.1

// lexical holds the weights that turn a form, out of context, into a vector.
type lexical struct {
	spec           *Spec
	words, affixes *nn.Param

	pretrained *Projection

	characters          *nn.Param
	characterLSTM       nn.BiLSTM
	characterProjection nn.Linear
}

func newLexical(p *nn.Params, spec *Spec, pretrained *Pretrained) lexical {
	d := spec.Dimensions
	l := lexical{
		spec:       spec,
		words:      p.Table("words", reservedRows+spec.Words.Len(), d.Word, 0.1),
		affixes:    p.Table("affixes", max(1, spec.Affixes.Len()), d.Spelling, 0.1),
		pretrained: pretrained.Project(p, d.Word),
	}
	if d.Characters > 0 {
		p := p.Scope("characters")
		l.characters = p.Table("table", reservedRows+spec.Characters.Len(), characterWidth, 1)
		l.characterLSTM = nn.NewBiLSTM(p, characterWidth, d.Characters)
		l.characterProjection = nn.NewLinear(p.Scope("projection"), 2*d.Characters, d.Spelling)
	}
	return l
}

// formBatch is a list of forms, as the table rows that make up their vectors.
type formBatch struct {
	*lexical
	wordBags, affixBags, pretrainedBags nn.Bags

	// characterRows has the table row of each character of each form, and characterBags each distinct one.
	characterRows []int32
	byTime        selection
	characterBags nn.Bags
	spellings     nn.Sequences
	// starts[i] is the first character of form i; firsts and lasts are its two ends in the layout by time.
	starts, firsts, lasts []int32
	buffer                []byte
}

// forward returns each form's word half and spelling half, side by side.
func (b *formBatch) forward(g *nn.Graph) *nn.Value {
	word := b.pretrained.AddTo(g, g.Lookup(b.words, &b.wordBags), &b.pretrainedBags)
	spelling := g.Lookup(b.affixes, &b.affixBags)
	if b.characters != nil {
		characters := g.Dropout(g.Gather(g.Lookup(b.characters, &b.characterBags), &b.byTime.places), characterDropout, nil)
		states, units := g.BiLSTM(b.characterLSTM, characters, &b.spellings), b.spec.Dimensions.Characters
		ends := g.Concat(g.Columns(g.Gather(states, &b.lasts), 0, units), g.Columns(g.Gather(states, &b.firsts), units, 2*units))
		spelling = g.Add(spelling, g.Linear(b.characterProjection, ends))
	}
	return g.Concat(word, spelling)
}

func (b *formBatch) reset() {
	b.wordBags.Reset()
	b.affixBags.Reset()
	b.pretrainedBags.Reset()
	b.characterRows, b.starts = b.characterRows[:0], append(b.starts[:0], 0)
}

func (b *formBatch) len() int { return b.wordBags.Len() }

// add appends a form, where the empty one is the root. A hidden form is read as if its word were unknown.
func (b *formBatch) add(form string, hidden bool, v veil) {
	form = canonical(form)
	key := Key(form)
	switch {
	case form == "":
		b.wordBags.Close(boundaryRow)
	case hidden:
		b.wordBags.Close(unknownRow)
	default:
		b.wordBags.Close(tableRow(b.spec.Words.ID(key)))
	}
	b.buffer = eachAffix(b.buffer, form, key, func(affix []byte) {
		if !v.hidesAffix(affix, hidden) {
			b.affixBags.Add(b.spec.Affixes.BytesID(affix))
		}
	})
	b.affixBags.Close()
	if b.pretrained != nil {
		b.pretrainedBags.Close(b.pretrained.spec.find(form))
	}
	if b.characters != nil {
		if form == "" {
			b.characterRows = append(b.characterRows, boundaryRow)
		}
		eachCharacter(form, func(character []byte) {
			row := int32(unknownRow)
			if !v.hidesCharacter() {
				row = tableRow(b.spec.Characters.BytesID(character))
			}
			b.characterRows = append(b.characterRows, row)
		})
		b.starts = append(b.starts, int32(len(b.characterRows)))
	}
}

func tableRow(id int32) int32 {
	if id == data.Unknown {
		return unknownRow
	}
	return reservedRows + id
}

// finish readies the batch to be run.
func (b *formBatch) finish() {
	b.spellings.Arrange(b.starts)
	b.byTime.set(b.characterRows, b.spellings.ByTime)
	b.characterBags.Reset()
	for _, row := range b.byTime.distinct {
		b.characterBags.Close(row)
	}
	b.firsts, b.lasts = b.firsts[:0], b.lasts[:0]
	for i, end := range b.starts[1:] {
		b.firsts = append(b.firsts, b.spellings.InOrder[b.starts[i]])
		b.lasts = append(b.lasts, b.spellings.InOrder[end-1])
	}
}
