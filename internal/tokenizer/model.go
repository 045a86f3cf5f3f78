// Package tokenizer cuts raw text into sentences, tokens and words, as a treebank does.
//
// Rules cut the text into atoms. A small BiLSTM then says of each atom whether it
// ends a token or a sentence, and of each token how it expands into words.
package tokenizer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/nn"
)

// A Spec is all of a tokenizer but its weights.
type Spec struct {
	Encoder embed.Spec `msgpack:"encoder"`
	// Unspaced names the Unicode scripts whose words are not set apart.
	Unspaced data.Vocabulary `msgpack:"unspaced"`
	// Expansions are the ways in which tokens fall into words.
	Expansions data.Vocabulary `msgpack:"expansions"`
	// InnerSpaces says that a token may hold a space.
	InnerSpaces bool `msgpack:"inner_spaces"`
	// Tags are predicted only in training, to teach the encoder some syntax.
	Tags data.Vocabulary `msgpack:"tags"`

	// classes finds the expansion of each token that training sees.
	classes map[split]int32
}

const (
	maxExpansions = 2000
	maxTags       = 100
)

// The features of an atom, as rows of the encoder's table.
const (
	spaceBefore = iota
	spaceAfter
	paragraphStart
	paragraphEnd
	isAddress
)

var featureNames = []string{"space before", "space after", "paragraph start", "paragraph end", "address"}

func (s *Spec) atomizer() (z atomizer) {
	for _, name := range s.Unspaced.Items() {
		if table := unicode.Scripts[name]; table != nil && !slices.Contains(z.unspaced, table) {
			z.unspaced = append(z.unspaced, table)
		}
	}
	return z
}

// Extend adds what the treebank's text holds.
func (s *Spec) Extend(sentences []*conllu.Sentence) {
	for _, name := range featureNames {
		s.Encoder.Features.Add(name)
	}
	paragraphs := goldParagraphs(sentences)
	s.Unspaced.Extend(unspacedScripts(paragraphs), 1, len(unicode.Scripts))
	z, forms, tags, splits := s.atomizer(), data.Counts{}, data.Counts{}, map[split]bool{}
	for _, paragraph := range paragraphs {
		l := z.lesson(paragraph)
		for _, a := range l.atoms {
			forms[l.text[a.start:a.end]]++
		}
		for _, split := range l.splits {
			splits[split] = true
		}
		for _, token := range paragraph.tokens {
			s.InnerSpaces = s.InnerSpaces || strings.ContainsFunc(l.text[token.start:token.end], IsSpace)
			tags[token.words[len(token.words)-1].UPOS]++
		}
	}
	delete(tags, conllu.Gap)
	s.Tags.Extend(tags, 1, maxTags)
	s.Encoder.Extend(forms)
	s.extendExpansions(splits)
}

// extendExpansions explains each split by the expansion that explains the most others.
func (s *Spec) extendExpansions(splits map[split]bool) {
	explains, chosen, uses := map[expansion]int{}, map[split]string{}, data.Counts{}
	for split := range splits {
		for _, candidate := range candidateExpansions(split.key, split.expanded) {
			explains[candidate]++
		}
	}
	for split := range splits {
		best := slices.MaxFunc(candidateExpansions(split.key, split.expanded), func(a, b expansion) int { return explains[a] - explains[b] })
		chosen[split] = best.String()
		uses[chosen[split]]++
	}
	s.Expansions.Extend(uses, 1, maxExpansions)
	s.classes = map[split]int32{}
	for split, expansion := range chosen {
		s.classes[split] = s.Expansions.ID(expansion)
	}
}

// A Model is a tokenizer with its weights. Any number of goroutines may share it.
type Model struct {
	spec       *Spec
	atomizer   atomizer
	expansions []expansion
	encoder    *embed.Encoder
	// The first class of expansion leaves the token whole.
	boundary, expansion, tag nn.Linear
}

// New returns the tokenizer that the spec describes. With a nil spec it splits at Unicode's word and sentence boundaries.
func New(p *nn.Params, spec *Spec, pretrained *embed.Pretrained) *Model {
	if spec == nil {
		return &Model{spec: &Spec{}, atomizer: atomizer{[]*unicode.RangeTable{unicode.Han, unicode.Hiragana}}}
	}
	m := &Model{spec: spec, atomizer: spec.atomizer(), encoder: embed.NewEncoder(p.Scope("encoder"), &spec.Encoder, pretrained)}
	p.Require(spec.Encoder.Features.Len() == len(featureNames), "features")
	p.Require(spec.Expansions.Writable() && spec.Expansions.Len() <= maxExpansions, "expansions")
	for _, text := range spec.Expansions.Items() {
		expansion, ok := parseExpansion(text)
		if !p.Require(ok, "expansions") {
			break
		}
		m.expansions = append(m.expansions, expansion)
	}
	m.boundary = nn.NewLinear(p.Scope("boundary"), m.encoder.Width(), int(boundaries))
	m.expansion = nn.NewLinear(p.Scope("expansion"), m.encoder.Width(), 1+spec.Expansions.Len())
	m.tag = nn.NewLinear(p.Scope("tag"), m.encoder.Width(), max(1, spec.Tags.Len()))
	return m
}

// A network is the model within one graph. Its sequences are windows on paragraphs.
type network struct {
	encoding               *embed.Encoding
	boundaries, expansions *nn.Value
	features               []int32
}

func (m *Model) forward(g *nn.Graph, dropout float64) *network {
	encoding := m.encoder.Encode(g, embed.Noise{Dropout: dropout})
	return &network{encoding: encoding, boundaries: g.Linear(m.boundary, encoding.Top()), expansions: g.Linear(m.expansion, encoding.Top())}
}

// A window is a stretch of a paragraph's atoms that is decided together.
type window struct{ paragraph, from, to int }

// appendWindows cuts a paragraph into equal windows of at most size atoms.
func appendWindows(windows []window, paragraph, atoms, size int) []window {
	count := (atoms + size - 1) / size
	for i := range count {
		windows = append(windows, window{paragraph, i * atoms / count, (i + 1) * atoms / count})
	}
	return windows
}

// contextAtoms is how far the network reads beyond each end of a window.
const contextAtoms = 12

// add appends a window to the batch, and returns the row of its first atom. recase, if set, rewrites each atom.
func (n *network) add(text string, atoms []atom, w window, recase func(string) string) (firstRow int) {
	n.encoding.AddSentence()
	for i := max(0, w.from-contextAtoms); i < min(len(atoms), w.to+contextAtoms); i++ {
		if i == w.from {
			firstRow = len(n.encoding.Sentences)
		}
		isLast := i == len(atoms)-1
		n.features = n.features[:0]
		for feature, holds := range [...]bool{
			spaceBefore: atoms[i].spaced, spaceAfter: isLast || atoms[i+1].spaced,
			paragraphStart: i == 0, paragraphEnd: isLast, isAddress: atoms[i].class == address,
		} {
			if holds {
				n.features = append(n.features, int32(feature))
			}
		}
		form := text[atoms[i].start:atoms[i].end]
		if recase != nil {
			form = recase(form)
		}
		n.encoding.AddWord(form, n.features...)
	}
	return firstRow
}
