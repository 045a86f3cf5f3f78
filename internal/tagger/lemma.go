package tagger

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/edit"
)

const (
	maxScripts = 500
	// A form and UPOS enter the lexicon if one lemma has this share of them; otherwise the context decides.
	lexiconShare = 0.8
)

// A LemmaSpec holds the edit scripts that the network chooses from, and the lemmas of the training words.
type LemmaSpec struct {
	Scripts data.Vocabulary `msgpack:"scripts"`
	// Entries are forms, each followed by a tab and its UPOS. Entry i has lemma number Meanings[i] among Lemmas.
	Entries  data.Vocabulary `msgpack:"entries"`
	Lemmas   data.Vocabulary `msgpack:"lemmas"`
	Meanings []int32         `msgpack:"meanings"`

	// classes finds the script of each form and lemma that training sees.
	classes map[lemmaPair]int32
}

type lemmaPair struct{ form, lemma string }

func appendEntry(dst []byte, form, upos string) []byte {
	return append(append(norm.NFC.AppendString(dst, form), '\t'), upos...)
}

func (s *LemmaSpec) extend(sentences []*conllu.Sentence) {
	scripts, lemmas := map[lemmaPair]string{}, map[string]data.Counts{}
	var entry []byte
	for _, sentence := range sentences {
		for i := range sentence.Words {
			if word := &sentence.Words[i]; word.Lemma != conllu.Gap {
				scripts[lemmaPair{word.Form, word.Lemma}] = ""
				if entry = appendEntry(entry[:0], word.Form, word.UPOS); lemmas[string(entry)] == nil {
					lemmas[string(entry)] = data.Counts{}
				}
				lemmas[string(entry)][norm.NFC.String(word.Lemma)]++
			}
		}
	}
	uses := data.Counts{}
	for pair := range scripts {
		scripts[pair] = edit.Between(norm.NFC.String(pair.form), norm.NFC.String(pair.lemma)).String()
		uses[scripts[pair]]++
	}
	if len(uses) > 0 {
		s.Scripts.Add(edit.Script{}.String()) // it fits every form
	}
	// A script of a single word teaches nothing about others.
	s.Scripts.Extend(uses, 2, maxScripts)
	s.classes = make(map[lemmaPair]int32, len(scripts))
	for pair, script := range scripts {
		s.classes[pair] = s.Scripts.ID(script)
	}
	for _, entry := range slices.Sorted(maps.Keys(lemmas)) {
		s.addEntry(entry, lemmas[entry])
	}
}

func (s *LemmaSpec) addEntry(entry string, lemmas data.Counts) {
	total := 0
	for _, count := range lemmas {
		total += count
	}
	best := lemmas.Ranked()[0]
	if float64(lemmas[best]) < lexiconShare*float64(total) && s.Entries.ID(entry) == data.Unknown {
		form, _, _ := strings.Cut(entry, "\t")
		if s.Scripts.ID(edit.Between(form, best).String()) != data.Unknown {
			return
		}
	}
	id := s.Entries.Add(entry)
	if int(id) == len(s.Meanings) {
		s.Meanings = append(s.Meanings, 0)
	}
	s.Meanings[id] = s.Lemmas.Add(best)
}

// class returns the script of a training word, or data.Unknown.
func (s *LemmaSpec) class(word *conllu.Word) int32 {
	if class, ok := s.classes[lemmaPair{word.Form, word.Lemma}]; ok {
		return class
	}
	return data.Unknown
}

// parseScripts returns the scripts, and whether the spec is sound.
func (s *LemmaSpec) parseScripts() ([]edit.Script, bool) {
	scripts := make([]edit.Script, s.Scripts.Len())
	for i, text := range s.Scripts.Items() {
		var ok bool
		if scripts[i], ok = edit.Parse(text); !ok {
			return nil, false
		}
	}
	stray := slices.ContainsFunc(s.Meanings, func(id int32) bool { return id < 0 || int(id) >= s.Lemmas.Len() })
	return scripts, !stray && len(s.Meanings) == s.Entries.Len() && len(scripts) <= maxScripts && s.Scripts.Writable() && s.Lemmas.Writable()
}

// bestLemma applies the highest-scoring script that fits the form.
func bestLemma(form string, scripts []edit.Script, scores []float32) string {
	form = norm.NFC.String(form)
	best, characters := -1, utf8.RuneCountInString(form)
	for i, score := range scores {
		if (best < 0 || score > scores[best]) && scripts[i].Fits(characters) {
			best = i
		}
	}
	if best < 0 {
		return form
	}
	// A cut can leave a space at an end of a form like "12 000", which CoNLL-U forbids.
	if lemma := strings.TrimSpace(scripts[best].Apply(form)); lemma != "" {
		return lemma
	}
	return form
}
