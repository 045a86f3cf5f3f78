// Package draw shows sentences: as a tree or a trace of moves for a terminal, and as arcs in SVG.
// Whatever a sentence holds is only ever shown as text.
package draw

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// leftToRightMark after a right-to-left word keeps a terminal from swapping it with its neighbours.
const leftToRightMark = "\u200e"

// more stands for what is left out.
const more = "…"

// bytesPerColumn bounds a cell that is all combining marks, and leaves room for the longest emoji.
const bytesPerColumn = 20

// A cell is a user's text, safe to print, with the number of columns that it takes.
type cell struct {
	text        string
	width       int
	rightToLeft bool
}

// newCell cuts a text that is too wide between two characters, and ends it in an ellipsis.
func newCell(text string, maxWidth int) cell {
	text = textio.Printable(text)
	if len(text) <= maxWidth && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return cell{text: text, width: len(text)}
	}
	var c, cut cell
	for rest, state := text, -1; rest != ""; {
		if c.width < maxWidth {
			cut = c
		}
		var width int
		_, rest, width, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if c.text, c.width = text[:len(text)-len(rest)], c.width+width; c.width > maxWidth || len(c.text) > maxWidth*bytesPerColumn {
			c.text, c.width = cut.text+more, cut.width+1
			break
		}
	}
	c.rightToLeft = strings.ContainsFunc(c.text, isRightToLeft)
	return c
}

func isRightToLeft(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	class := properties.Class()
	return class == bidi.R || class == bidi.AL || class == bidi.AN
}

func (c cell) append(dst []byte) []byte {
	if dst = append(dst, c.text...); c.rightToLeft {
		dst = append(dst, leftToRightMark...)
	}
	return dst
}

// appendPadded appends the cell and fills the rest of its column.
func (c cell) appendPadded(dst []byte, width int) []byte {
	return appendSpaces(c.append(dst), width-c.width)
}

func appendSpaces(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, ' ')
	}
	return dst
}

func widest(cells []cell) int {
	width := 0
	for _, c := range cells {
		width = max(width, c.width)
	}
	return width
}

// orNothing leaves a gap blank.
func orNothing(column string) string {
	if column == conllu.Gap {
		return ""
	}
	return column
}

// caption names a sentence by its ID and text.
func caption(s *conllu.Sentence) string {
	if s.Unreadable != "" {
		return fmt.Sprintf("%s:%d: not parsed", s.File, s.Line)
	}
	if id, _ := s.Comment("sent_id"); id != "" {
		return id + ": " + s.Text()
	}
	return s.Text()
}

func appendHeading(dst []byte, s *conllu.Sentence) []byte {
	return append(append(append(dst, "# "...), textio.Printable(caption(s))...), '\n')
}
