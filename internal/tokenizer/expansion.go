package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/edit"
)

// In an expanded token, wordBreak parts the words of a multiword token. tokenBreak parts
// tokens that a treebank cuts in the middle of an atom, as some do with "do|n't".
const (
	wordBreak  = "\x1f"
	tokenBreak = "\x1e"
	fieldBreak = "\x1d"
)

// maxExpandedBytes is the longest token that is ever expanded.
const maxExpandedBytes = 90

// An expansion rewrites the two ends of a token's key so that it falls into words:
// the end "que" becomes "|que", and the end "u" of "du" becomes "e|le".
type expansion struct {
	oldStart, newStart, oldEnd, newEnd string
}

func (e expansion) String() string {
	return strings.Join([]string{e.oldStart, e.newStart, e.oldEnd, e.newEnd}, fieldBreak)
}

func parseExpansion(text string) (expansion, bool) {
	fields := strings.Split(text, fieldBreak)
	if len(fields) != 4 {
		return expansion{}, false
	}
	return expansion{fields[0], fields[1], fields[2], fields[3]}, true
}

// candidateExpansions returns ways to turn a key into its expanded key: by its end, by its start, and by both.
func candidateExpansions(key, expanded string) []expansion {
	from, to := []rune(key), []rune(expanded)
	head, tail := 0, 0
	for head < min(len(from), len(to)) && from[head] == to[head] {
		head++
	}
	for tail < min(len(from), len(to)) && from[len(from)-1-tail] == to[len(to)-1-tail] {
		tail++
	}
	script := edit.Between(key, expanded)
	candidates := []expansion{
		{oldEnd: string(from[head:]), newEnd: string(to[head:])},
		{oldStart: string(from[:len(from)-tail]), newStart: string(to[:len(to)-tail])},
	}
	if both := (expansion{string(from[:script.CutStart]), script.Prefix, string(from[len(from)-script.CutEnd:]), script.Suffix}); script.Casing == edit.Lower && !slices.Contains(candidates, both) {
		candidates = append(candidates, both)
	}
	return candidates
}

func isBreak(r rune) bool { return string(r) == wordBreak || string(r) == tokenBreak }

// apply returns the pieces of a token, and whether they are tokens of their own
// instead of words. It returns no pieces if the expansion does not fit.
func (e expansion) apply(token, key string) (pieces []string, areTokens bool) {
	if len(key) < len(e.oldStart)+len(e.oldEnd) || !strings.HasPrefix(key, e.oldStart) || !strings.HasSuffix(key, e.oldEnd) {
		return nil, false
	}
	expanded := e.newStart + key[len(e.oldStart):len(key)-len(e.oldEnd)] + e.newEnd
	areTokens = strings.Contains(expanded, tokenBreak)
	pieces = strings.FieldsFunc(expanded, isBreak)
	if len(pieces) < 2 || len(pieces) != 1+strings.Count(expanded, wordBreak)+strings.Count(expanded, tokenBreak) {
		return nil, false
	}
	if strings.Join(pieces, "") == key {
		return slice(token, pieces), areTokens
	}
	if areTokens {
		return nil, false
	}
	// A key has one character for each of its token's, so the token's own stem keeps its case.
	letters := []rune(norm.NFC.String(token))
	stem := letters[utf8.RuneCountInString(e.oldStart) : len(letters)-utf8.RuneCountInString(e.oldEnd)]
	words := []rune(e.newStart + string(stem) + e.newEnd)
	inCapitals := len(letters) > 1 && strings.ToUpper(token) == token
	for i := range words {
		if unicode.IsUpper(letters[0]) && (i == 0 || inCapitals) {
			words[i] = unicode.ToUpper(words[i])
		}
	}
	return strings.Split(string(words), wordBreak), false
}

// slice cuts a token into parts whose keys are the pieces, keeping its bytes. It returns nil if that would cut a cluster.
func slice(token string, pieces []string) []string {
	parts := make([]string, 0, len(pieces))
	for _, piece := range pieces {
		end := 0
		for wanted := utf8.RuneCountInString(piece); wanted > 0 && end < len(token); {
			width, _ := atomizer{}.cluster(token[end:])
			wanted -= utf8.RuneCountInString(norm.NFC.String(token[end : end+width]))
			end += width
		}
		if embed.Key(token[:end]) != piece {
			return nil
		}
		parts, token = append(parts, token[:end]), token[end:]
	}
	return parts
}
