// Package edit describes how to turn one string into a related one, in a way that carries over to other strings.
package edit

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Casing is the first step of a script.
type Casing int

// The casings, in the order in which Between prefers them.
const (
	Lower Casing = iota
	AsWritten
	Capitalized
	casings
)

func (c Casing) apply(s string) string {
	switch c {
	case Lower:
		return strings.ToLower(s)
	case Capitalized:
		first, width := utf8.DecodeRuneInString(s)
		return string(unicode.ToTitle(first)) + strings.ToLower(s[width:])
	}
	return s
}

// A Script recases a string, cuts characters from its two ends and adds others.
type Script struct {
	Casing           Casing
	CutStart, CutEnd int
	Prefix, Suffix   string
}

// longest bounds the strings that Between compares character by character.
const longest = 64

// Between returns a script that turns from into to, keeping the longest run that they share.
func Between(from, to string) Script {
	best, kept := Script{CutEnd: utf8.RuneCountInString(from), Suffix: to}, 0
	target := []rune(to)
	for casing := range casings {
		cased := casing.apply(from)
		if cased == to {
			return Script{Casing: casing}
		}
		source := []rune(cased)
		if len(source) > longest || len(target) > longest {
			continue
		}
		for i := range source {
			for j := range target {
				n := 0
				for i+n < len(source) && j+n < len(target) && source[i+n] == target[j+n] {
					n++
				}
				if n > kept {
					best, kept = Script{casing, i, len(source) - i - n, string(target[:j]), string(target[j+n:])}, n
				}
			}
		}
	}
	return best
}

// Fits reports whether the script leaves something of a string with the given number of characters.
func (s Script) Fits(characters int) bool {
	return s.CutStart+s.CutEnd < characters
}

// Apply edits a string that the script fits.
func (s Script) Apply(from string) string {
	stem := s.Casing.apply(from)
	for range s.CutStart {
		_, width := utf8.DecodeRuneInString(stem)
		stem = stem[width:]
	}
	for range s.CutEnd {
		_, width := utf8.DecodeLastRuneInString(stem)
		stem = stem[:len(stem)-width]
	}
	return s.Prefix + stem + s.Suffix
}

// String returns the script as Parse reads it.
func (s Script) String() string {
	return fmt.Sprintf("%d,%d,%d,%d,%s%s", s.Casing, s.CutStart, s.CutEnd, len(s.Prefix), s.Prefix, s.Suffix)
}

// Parse reads a script that String wrote.
func Parse(text string) (Script, bool) {
	var numbers [4]int
	for i := range numbers {
		field, rest, _ := strings.Cut(text, ",")
		number, err := strconv.ParseUint(field, 10, 24)
		if err != nil {
			return Script{}, false
		}
		numbers[i], text = int(number), rest
	}
	if numbers[0] >= int(casings) || numbers[3] > len(text) {
		return Script{}, false
	}
	return Script{Casing(numbers[0]), numbers[1], numbers[2], text[:numbers[3]], text[numbers[3]:]}, true
}
