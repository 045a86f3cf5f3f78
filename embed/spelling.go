package embed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxFormBytes bounds the work on one word: of a longer one, only the two ends are read.
const maxFormBytes = 96

// canonical returns a form as the model reads it: composed, so that both ways of saving an accent are one word.
func canonical(form string) string {
	form = norm.NFC.String(form)
	if len(form) > maxFormBytes {
		return strings.ToValidUTF8(form[:maxFormBytes/2]+form[len(form)-maxFormBytes/2:], "")
	}
	return form
}

// Key returns a form as the word vocabulary holds it: in lower case, with plain quotes and hyphens, and every digit 0.
func Key(form string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(plain(r)) }, canonical(form))
}

func plain(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”', '„':
		return '"'
	case '‐', '‑', '–', '−':
		return '-'
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return '0'
	}
	return r
}

const (
	longestPrefix = 4
	longestSuffix = 5
	longestShape  = 8
)

// eachAffix calls visit with the prefixes and suffixes of a form's key and with the form's shape, each behind a byte that says which it is.
func eachAffix(buffer []byte, form, key string, visit func(affix []byte)) []byte {
	for n, end := 0, 0; n < longestPrefix && end < len(key); n++ {
		_, width := utf8.DecodeRuneInString(key[end:])
		end += width
		buffer = append(append(buffer[:0], '<'), key[:end]...)
		visit(buffer)
	}
	for n, start := 0, len(key); n < longestSuffix && start > 0; n++ {
		_, width := utf8.DecodeLastRuneInString(key[:start])
		start -= width
		buffer = append(append(buffer[:0], '>'), key[start:]...)
		visit(buffer)
	}
	buffer = appendShape(append(buffer[:0], '#'), form)
	visit(buffer)
	return buffer
}

// appendShape writes the classes of a form's characters, with runs cut to two: "McCoy's" is "XxXxx'x".
func appendShape(dst []byte, form string) []byte {
	var last rune
	run, written := 0, 0
	for _, r := range form {
		switch r = plain(r); {
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLower(r):
			r = 'x'
		case unicode.IsLetter(r) || unicode.IsMark(r):
			r = 'a'
		case unicode.IsNumber(r):
			r = '0'
		case unicode.Is(unicode.So, r):
			r = '©'
		}
		if run++; r != last {
			run, last = 1, r
		}
		if run <= 2 && written < longestShape {
			dst = utf8.AppendRune(dst, r)
			written++
		}
	}
	return dst
}

// endCharacters is how many characters the character encoder reads at each end of a long word.
const endCharacters = 10

// eachCharacter calls visit with the characters that the character encoder reads.
func eachCharacter(form string, visit func(character []byte)) {
	var buffer [utf8.UTFMax]byte
	i, count := 0, utf8.RuneCountInString(form)
	for _, r := range form {
		if i < endCharacters || i >= count-endCharacters {
			visit(utf8.AppendRune(buffer[:0], plain(r)))
		}
		i++
	}
}
