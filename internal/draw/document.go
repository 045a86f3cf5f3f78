package draw

import (
	"fmt"

	"github.com/stemma/stemma/data/conllu"
)

const (
	// maxHeldBytes is how much of a document waits for its size to be known: some 15,000 words.
	maxHeldBytes    = 4 << 20
	captionHeight   = 26
	maxCaptionWidth = 120
	background      = `<rect width="100%" height="100%" fill="#fff"/>` + "\n"
)

// A Document is one SVG document with any number of sentences, each under the last. The zero value is empty.
//
// A document states its size in its first tag, so its sentences are held back until End. One that
// grows too long for that is streamed instead, and states its size in a style sheet at its end.
type Document struct {
	held          []byte
	streaming     bool
	width, height int
}

// Append adds a sentence, and appends whatever part of the document is ready.
func (d *Document) Append(dst []byte, s *conllu.Sentence) []byte {
	if d.streaming {
		return d.appendSentence(dst, s)
	}
	if d.held = d.appendSentence(d.held, s); len(d.held) > maxHeldBytes {
		dst = append(append(dst, svgStart+">\n"+background...), d.held...)
		d.held, d.streaming = nil, true
	}
	return dst
}

func (d *Document) appendSentence(dst []byte, s *conllu.Sentence) []byte {
	l, title := layOutArcs(s), newCell(caption(s), maxCaptionWidth)
	title.rightToLeft = false // it starts at the left margin all the same
	dst = fmt.Appendf(dst, `<g transform="translate(0 %d)">`+"\n", d.height+captionHeight)
	dst = appendText(dst, margin, -6, ` text-anchor="start" font-size="12" fill="`+faint+`"`, title)
	d.width, d.height = max(d.width, l.width, title.width*smallColumn+2*margin), d.height+captionHeight+l.height+margin
	return append(l.append(dst, s, nil), "</g>\n"...)
}

// End appends the rest of the document.
func (d *Document) End(dst []byte) []byte {
	width, height := max(d.width, 1), max(d.height, 1)
	if d.streaming {
		return fmt.Appendf(dst, "<style>svg{width:%dpx;height:%dpx}</style>\n</svg>\n", width, height)
	}
	return append(append(append(appendSizedStart(dst, width, height), background...), d.held...), "</svg>\n"...)
}
