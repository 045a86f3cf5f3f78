package tokenizer

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// addressPattern matches a URL with a scheme or "www.", or an e-mail address. It is compiled only for text that may hold one.
var addressPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		// The scripts that set words apart: in the others, an address has no space to end it.
		letter = `\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Devanagari}\pM0-9`
		url    = `(?:[a-zA-Z][a-zA-Z0-9+]*://|\b[wW]{3}\.[` + letter + `])[` + letter + `\-._~:/?#\[\]@!$&'()*+,;=%|]+`
		email  = `(?:mailto:)?[` + letter + `_](?:[.'+%\-]?[` + letter + `_])*@[` + letter + `]+(?:[.\-]+[` + letter + `]+)*\.[` + letter + `]{2,}`
	)
	return regexp.MustCompile(url + "|" + email)
})

// findAddress returns the bounds of the first address in a text without spaces. If there is none, both are its length.
func findAddress(text string) (from, to int) {
	if len(text) < len("a@b.cd") || !mayHoldAddress(text) {
		return len(text), len(text)
	}
	match := addressPattern().FindStringIndex(text)
	if match == nil {
		return len(text), len(text)
	}
	from = match[0]
	to = from + len(trimAddress(text[from:match[1]]))
	// Widen it to whole grapheme clusters.
	for clusters := graphemes.FromString(text); clusters.Next() && clusters.Start() < to; {
		if clusters.End() > from {
			from, to = min(from, clusters.Start()), max(to, clusters.End())
		}
	}
	return from, to
}

func mayHoldAddress(text string) bool {
	for i := range len(text) - 1 {
		switch c := text[i]; {
		case c == '@', c == ':' && text[i+1] == '/', c == '.' && i >= 3 && strings.EqualFold(text[i-3:i], "www"):
			return true
		}
	}
	return false
}

// trimAddress removes the sentence's punctuation from the end of an address. A bracket that the address opened is its own.
func trimAddress(address string) string {
	round := strings.Count(address, ")") - strings.Count(address, "(")
	square := strings.Count(address, "]") - strings.Count(address, "[")
	for {
		last, width := utf8.DecodeLastRuneInString(address)
		switch {
		case last == ')' && round > 0:
			round--
		case last == ']' && square > 0:
			square--
		case !unicode.IsPunct(last) || strings.ContainsRune(`/)]_-#%`, last):
			return address
		}
		address = address[:len(address)-width]
	}
}
