package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// heldBytes is how much of an answer is gathered before it is sent. It holds the answer to any short request.
const heldBytes = 512 << 10

// An input is a user's text, as one of the library's formats.
type input struct {
	// name is that of the parameter, for messages.
	name, text, format string
	// convert, if set, reads the text in place of a plain reader.
	convert io.Reader
}

func (in input) source() stemma.Source {
	if in.convert != nil {
		return stemma.Source{Reader: in.convert, Name: in.name, Format: in.format}
	}
	return stemma.Source{Reader: strings.NewReader(in.text), Name: in.name, Format: in.format}
}

// check finds faults in advance, since an answer that has begun cannot become a refusal.
func (in input) check(ctx context.Context, parser *stemma.Parser) error {
	number, hasLongLine := 0, false
	for line := range strings.Lines(in.text) {
		number++
		if fault := textio.CheckUTF8(in.name, number, line); fault != nil {
			return fault
		}
		hasLongLine = hasLongLine || len(line) > conllu.MaxWords/2
	}
	// Running text has no other faults, and a line has none unless it is too long for a sentence.
	if len(in.text) <= shortBytes || in.convert != nil || in.format == stemma.Text || in.format != stemma.CoNLLU && !hasLongLine {
		return nil
	}
	return parser.Check(ctx, in.source())
}

// A layout is how sentences become one JSON document.
type layout struct {
	start, end string
	append     func(dst []byte, sentence *stemma.Sentence) []byte
}

// stream parses the input and sends the answer as it grows, so that its size takes no memory.
func (x *exchange) stream(ctx context.Context, parser *stemma.Parser, in input, l layout) error {
	if err := in.check(ctx, parser); err != nil {
		return err
	}
	const growth = 16 // about what parsing makes of a text
	held := append(make([]byte, 0, min(len(l.start)+growth*len(in.text), heldBytes)), l.start...)
	err := parser.Stream(ctx, in.source(), func(sentences []*stemma.Sentence) error {
		for _, sentence := range sentences {
			x.words += len(sentence.Words)
			if held = l.append(held, sentence); len(held) < heldBytes {
				continue
			}
			if x.status == 0 {
				x.begin(http.StatusOK, jsonType)
			}
			if err := x.write(held); err != nil {
				return err
			}
			held = held[:0]
		}
		return nil
	})
	if err != nil {
		return err
	}
	if held = append(held, l.end...); x.status == 0 {
		return x.send(jsonType, held)
	}
	return x.write(held)
}

// escape returns text as the inside of a JSON string.
func escape(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return quoted[1 : len(quoted)-1]
}
