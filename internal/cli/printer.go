package cli

import (
	"io"

	"github.com/stemma/stemma"
)

// The kinds of output.
const (
	conlluOutput = "conllu"
	jsonOutput   = "json"
)

var inferOutputs = []string{conlluOutput, jsonOutput}

// A printer writes sentences as one kind of output. It holds nothing back, so a program can wait for each answer.
type printer struct {
	out    io.Writer
	kind   string
	buffer []byte
}

func newPrinter(out io.Writer, kind string) *printer {
	return &printer{out: out, kind: kind}
}

func (p *printer) print(sentences []*stemma.Sentence) error {
	p.buffer = p.buffer[:0]
	for _, sentence := range sentences {
		switch p.kind {
		case conlluOutput:
			p.buffer = sentence.Append(p.buffer)
		case jsonOutput:
			p.buffer = sentence.AppendJSON(p.buffer)
		}
	}
	_, err := p.out.Write(p.buffer)
	return err
}

func (p *printer) close() error { return nil }
