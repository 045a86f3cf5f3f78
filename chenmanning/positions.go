package chenmanning

import (
	"math/rand/v2"
	"strings"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
)

// The most rows that one goroutine keeps between batches.
const (
	cachedWords = 768
	cachedTags  = 256
)

type (
	// A wordItem is a row of the word table and one of the pretrained vectors.
	wordItem struct{ word, vector int32 }
	// The zero tagItem is the root's.
	tagItem struct {
		upos, xpos, feats string
		isWord            bool
	}
	// A token holds the rows of one word of the batch, in the tables of words and of tags.
	token struct{ word, tags int32 }
)

// positions is the feed of words, tags and labels.
type positions struct {
	*model
	// A model that tags has a predictor to parse with, or a sampler to train with.
	predictor *tagger.Tagger
	sampler   *tagger.Sampler
	tagReader *embed.TagReader

	wordTable  *table[wordItem]
	tagTable   *table[tagItem]
	labelTable *table[int32]
	// The bags are the embeddings of the items that the tables have added.
	wordBags, vectorBags, tagBags, labelBags nn.Bags
	values                                   []*nn.Value

	// tokens has each sentence's root, at starts, and then its words.
	tokens []token
	starts []int
}

// samplerDropout is the dropout under which the tagger makes the training tags, as a multiple of the parser's.
const samplerDropout = 1.8

func (m *model) newPositions(g *nn.Graph, noise embed.Noise) feed {
	p := &positions{model: m, tagReader: embed.NewTagReader(&m.spec.Tags)}
	if m.tagger != nil && g.Training() {
		p.sampler = m.tagger.NewSampler(samplerDropout * noise.Dropout)
	} else if m.tagger != nil {
		p.predictor = m.tagger.NewTagger(g.Mode())
	}
	words, tags, labels := g.Lookup(m.words.table, &p.wordBags), g.Lookup(m.tags.table, &p.tagBags), g.Lookup(m.labels.table, &p.labelBags)
	words = m.vectors.AddTo(g, words, &p.vectorBags)
	project := func(e embedding, items *nn.Value, rate float64) *nn.Value { // items × slots·hidden
		return g.Linear(e.slots, g.Dropout(items, rate, nil))
	}
	p.wordTable = newTable[wordItem](g, cachedWords, project(m.words, words, noise.Dropout), &p.wordBags, &p.vectorBags)
	p.tagTable = newTable[tagItem](g, cachedTags, project(m.tags, tags, noise.Dropout/2), &p.tagBags)
	p.labelTable = newTable[int32](g, len(m.transitions.Classes), project(m.labels, labels, noise.Dropout/2), &p.labelBags)
	p.values = []*nn.Value{p.wordTable.value, p.tagTable.value, p.labelTable.value}
	return p
}

func (p *positions) tables() []*nn.Value { return p.values }
func (p *positions) losses() []*nn.Value { return nil }

func (p *positions) pick(c *transition.Config, bags []nn.Bags) {
	tokens, words, tags, labels := p.tokens[p.starts[c.Sentence]:], &bags[0], &bags[1], &bags[2]
	for slot, node := range p.layout(c) {
		if node.Word == transition.None {
			continue
		}
		words.Add(tokens[node.Word].word*wordSlots + int32(slot))
		tags.Add(tokens[node.Word].tags*wordSlots + int32(slot))
		if labelSlot := slot - (wordSlots - labelSlots); labelSlot >= 0 && node.Label != transition.None {
			labels.Add(node.Label*labelSlots + int32(labelSlot))
		}
	}
	words.Close()
	tags.Close()
	labels.Close()
}

func (p *positions) tag(sentences []*conllu.Sentence, keep bool) {
	if p.predictor != nil {
		p.predictor.Tag(sentences, keep)
	}
	p.load(sentences, nil)
}

func (p *positions) study(sentences []*conllu.Sentence, random *rand.Rand) {
	if p.sampler != nil {
		sentences = p.sampler.Sample(sentences, random)
	}
	p.load(sentences, random)
}

// load fills the tables. random, which is nil outside training, decides which words to treat as unknown.
func (p *positions) load(sentences []*conllu.Sentence, random *rand.Rand) {
	p.wordTable.begin()
	p.tagTable.begin()
	p.labelTable.begin()
	// Every class is always there, so a class's row is its number.
	for class := int32(len(p.labelTable.entries)); int(class) < len(p.transitions.Classes); class++ {
		p.labelBags.Close(class)
		p.labelTable.add(class)
	}
	p.tokens, p.starts = p.tokens[:0], p.starts[:0]
	root := token{p.wordRow(wordItem{rootRow, data.Unknown}), p.tagRow(nil)}
	for _, sentence := range sentences {
		p.starts, p.tokens = append(p.starts, len(p.tokens)), append(p.tokens, root)
		for i := range sentence.Words {
			word := &sentence.Words[i]
			p.tokens = append(p.tokens, token{p.wordRow(p.readForm(word.Form, random)), p.tagRow(word)})
		}
	}
	p.wordTable.flush()
	p.tagTable.flush()
	p.labelTable.flush()
}

// Training hides a word with the probability alwaysHidden + (1-alwaysHidden)/(1+count), so as to learn to meet unknown ones.
const alwaysHidden = 0.1

func (p *positions) readForm(form string, random *rand.Rand) wordItem {
	key, item := embed.Key(form), wordItem{unknownRow, data.Unknown}
	if id := p.spec.Words.ID(key); id != data.Unknown {
		if random == nil || random.Float64() >= alwaysHidden+(1-alwaysHidden)/float64(1+p.spec.counts[id]) {
			item.word = reservedRows + id
		}
	}
	if p.vectors != nil {
		item.vector = p.vectors.Row(form)
	}
	return item
}

func (p *positions) wordRow(item wordItem) int32 {
	if row, ok := p.wordTable.find(item); ok {
		return row
	}
	p.wordBags.Close(item.word)
	p.vectorBags.Close(item.vector)
	return p.wordTable.add(item)
}

// tagRow returns the row of a word's tags, or of the root's if word is nil.
func (p *positions) tagRow(word *conllu.Word) int32 {
	var item tagItem
	if word != nil {
		item = tagItem{word.UPOS, word.XPOS, word.Feats, true}
	}
	if row, ok := p.tagTable.find(item); ok {
		return row
	}
	if word == nil {
		p.tagBags.Add(rootRow)
	} else {
		for _, id := range p.tagReader.Features(word) {
			p.tagBags.Add(reservedRows + id)
		}
	}
	p.tagBags.Close()
	// Copies keep the table from holding on to the input.
	return p.tagTable.add(tagItem{strings.Clone(item.upos), strings.Clone(item.xpos), strings.Clone(item.feats), item.isWord})
}
