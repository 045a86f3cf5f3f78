package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// An atom is the smallest piece of text that the tokenizer decides on: a run of
// letters, a run of digits, an address, or one other grapheme cluster.
type atom struct {
	start, end int32
	class      atomClass
	// spaced says that white space comes before the atom.
	spaced bool
}

type atomClass uint8

const (
	symbol atomClass = iota
	letters
	digits
	address
)

// IsSpace reports whether a character separates tokens and is never part of one.
// Control characters do, and so does a byte-order mark left by joining files.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	return r <= 0xa0 || r == 0xfeff || unicode.IsSpace(r)
}

// An atomizer cuts text into atoms.
type atomizer struct {
	// unspaced lists the scripts whose words are not set apart, so that each cluster is an atom.
	unspaced []*unicode.RangeTable
}

// maxAtomBytes keeps an endless run of letters from becoming one word.
const maxAtomBytes = 1000

// appendAtoms appends the atoms of a text.
func (z atomizer) appendAtoms(atoms []atom, text string) []atom {
	first, at := len(atoms), 0
	for {
		gap := at
		for at < len(text) {
			r, width := utf8.DecodeRuneInString(text[at:])
			if !IsSpace(r) {
				break
			}
			at += width
		}
		if at == len(text) {
			return atoms
		}
		end := at + runLength(text[at:])
		spaced := len(atoms) == first || !isWrap(text, gap, at)
		for rest := at; rest < end; {
			from, to := findAddress(text[rest:end])
			atoms = z.appendPieces(atoms, text[:rest+from], rest, &spaced)
			if to > from {
				atoms, spaced = append(atoms, atom{int32(rest + from), int32(rest + to), address, spaced}), false
			}
			rest += to
		}
		at = end
	}
}

// runLength returns the length of the text before the first space.
func runLength(text string) int {
	for i, r := range text {
		if IsSpace(r) {
			return i
		}
	}
	return len(text)
}

// appendPieces appends the atoms of text[at:], which holds no space and no address.
func (z atomizer) appendPieces(atoms []atom, text string, at int, spaced *bool) []atom {
	for at < len(text) {
		width, class := z.cluster(text[at:])
		end := at + width
		for class != symbol && end < len(text) && end-at < maxAtomBytes {
			width, next := z.cluster(text[end:])
			if next != class {
				break
			}
			end += width
		}
		atoms = append(atoms, atom{int32(at), int32(end), class, *spaced})
		at, *spaced = end, false
	}
	return atoms
}

// cluster returns the length and class of the grapheme cluster that starts the text.
func (z atomizer) cluster(text string) (int, atomClass) {
	if c := text[0]; c < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		switch {
		case c|0x20-'a' < 26:
			return 1, letters
		case c-'0' < 10:
			return 1, digits
		}
		return 1, symbol
	}
	cluster := graphemes.FromString(text).First()
	switch r, _ := utf8.DecodeRuneInString(cluster); {
	case unicode.IsDigit(r) && len(cluster) == utf8.RuneLen(r):
		return len(cluster), digits
	case (unicode.IsLetter(r) || unicode.IsMark(r)) && !unicode.In(r, z.unspaced...):
		return len(cluster), letters
	}
	return len(cluster), symbol
}

// isWrap reports whether text[from:to] is a bare line break in Chinese or Japanese, where it stands for no space.
func isWrap(text string, from, to int) bool {
	if gap := text[from:to]; gap != "\n" && gap != "\r\n" && gap != "\r" {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	return isIdeographic(before) || isIdeographic(after)
}

func isIdeographic(r rune) bool {
	isPunctuation := r >= 0x3001 && r <= 0x30ff || r >= 0xff01 && r <= 0xff60
	return r > 0x2e00 && (isPunctuation || unicode.Is(unicode.Han, r))
}

// join returns the text of a run of atoms, with one plain space wherever it has white space.
func join(text string, atoms []atom) string {
	plain := true
	for i := 1; i < len(atoms) && plain; i++ {
		gap := text[atoms[i-1].end:atoms[i].start]
		plain = gap == "" || gap == " "
	}
	if plain {
		return text[atoms[0].start:atoms[len(atoms)-1].end]
	}
	var joined strings.Builder
	joined.Grow(int(atoms[len(atoms)-1].end - atoms[0].start))
	for i, a := range atoms {
		if i > 0 && a.spaced {
			joined.WriteByte(' ')
		}
		joined.WriteString(text[a.start:a.end])
	}
	return joined.String()
}
