package linear

import (
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
)

// A token is the hashed attributes of a word.
type token [morphology + 1]uint32

// A sentence is the tokens of the root and the words, between two margins of zero tokens.
type sentence []token

// margin is how far templates look past a word.
const margin = 2

// at returns the token of a word's number. transition.None lies in the margin.
func (s sentence) at(word int) *token { return &s[margin+word] }

func (s sentence) words() int { return len(s) - 2*margin - 1 }

var rootToken = token{1, 1, 1, 1, 1, 1}

const (
	suffixLetters = 3
	cachedForms   = 1 << 13
	// hidden stands for a form or lemma that training withholds.
	hidden = 2
)

// A spelling is what follows from a form or a lemma, whose own hash is raw.
type spelling struct {
	raw         uint64
	key, suffix uint32
}

// columns says which tags are read.
type columns struct{ lemma, upos, xpos, feats bool }

// A reader turns batches of sentences into tokens, tagging them first if the model tags. It serves one goroutine.
type reader struct {
	columns   columns
	predictor *tagger.Tagger
	sampler   *tagger.Sampler
	spellings [cachedForms]spelling
	tokens    []token
	batch     []sentence
}

func (b *base) newReader() *reader {
	has := func(column string) bool { return slices.Contains(b.shared.columns(), column) }
	return &reader{columns: columns{has("LEMMA"), has("UPOS"), has("XPOS"), has("FEATS")}}
}

func (b *base) readerToParse(mode nn.Mode) *reader {
	r := b.newReader()
	if b.tagger != nil {
		r.predictor = b.tagger.NewTagger(mode)
	}
	return r
}

func (b *base) readerToTrain(dropout float64) *reader {
	r := b.newReader()
	if b.tagger != nil {
		r.sampler = b.tagger.NewSampler(dropout)
	}
	return r
}

// read writes the tags that the model predicts, and returns tokens that are valid until the next call.
func (r *reader) read(sentences []*conllu.Sentence, keepTags bool) []sentence {
	if r.predictor != nil {
		r.predictor.Tag(sentences, keepTags)
	}
	r.tokens, r.batch = r.tokens[:0], r.batch[:0]
	for _, s := range sentences {
		r.add(s, r.columns)
	}
	return r.batch
}

const (
	// hiddenWords is the share of words whose form and lemma training withholds, so that tags learn to do without them.
	hiddenWords = 0.1
	// bareSentences is the share of sentences of which training with gold tags shows only the UPOS, as input may have no more.
	bareSentences = 0.05
)

// study is read for training: it leaves the sentences alone, and gives the tokens the flaws that those of new text have.
func (r *reader) study(sentences []*conllu.Sentence, random *rand.Rand) []sentence {
	if r.sampler != nil && len(sentences) > 0 {
		sentences = r.sampler.Sample(sentences, random)
	}
	r.tokens, r.batch = r.tokens[:0], r.batch[:0]
	for _, s := range sentences {
		shown := r.columns
		if r.sampler == nil && random.Float64() < bareSentences {
			shown = columns{upos: shown.upos}
		}
		words := r.add(s, shown)
		for word := 1; word <= words.words(); word++ {
			if t := words.at(word); random.Float64() < hiddenWords {
				t[form], t[lemma] = hidden, hidden
			}
		}
	}
	return r.batch
}

func (r *reader) add(s *conllu.Sentence, shown columns) sentence {
	start := len(r.tokens)
	r.tokens = append(r.tokens, token{}, token{}, rootToken)
	for i := range s.Words {
		r.tokens = append(r.tokens, r.token(&s.Words[i], shown))
	}
	r.tokens = append(r.tokens, token{}, token{})
	r.batch = append(r.batch, r.tokens[start:])
	return r.tokens[start:]
}

func (r *reader) token(word *conllu.Word, shown columns) token {
	spelt := r.spell(word.Form)
	upos := hashTag(word.UPOS, shown.upos) + hidden + 1
	t := token{
		form: spelt.key, lemma: spelt.key, suffix: spelt.suffix,
		coarseTag: upos, fineTag: upos + 3*hashTag(word.XPOS, shown.xpos), morphology: upos + 3*hashTag(word.Feats, shown.feats),
	}
	if shown.lemma && word.Lemma != conllu.Gap && word.Lemma != word.Form {
		t[lemma] = r.spell(word.Lemma).key
	}
	return t
}

func hashTag(tag string, shown bool) uint32 {
	if !shown || tag == conllu.Gap {
		return 0
	}
	return uint32(xxhash.Sum64String(tag))
}

func (r *reader) spell(text string) spelling {
	raw := xxhash.Sum64String(text)
	cached := &r.spellings[raw%cachedForms]
	if cached.raw != raw {
		key := embed.Key(text)
		stem := key
		for range suffixLetters {
			_, size := utf8.DecodeLastRuneInString(stem)
			stem = stem[:len(stem)-size]
		}
		*cached = spelling{raw, uint32(xxhash.Sum64String(key)), uint32(xxhash.Sum64String(key[len(stem):]))}
	}
	return *cached
}
