package cli

import (
	"cmp"
	"io"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/draw"
)

// The kinds of output.
const (
	conlluOutput = "conllu"
	jsonOutput   = "json"
	treeOutput   = "tree"
	svgOutput    = "svg"
	traceOutput  = "trace"
)

var inferOutputs = []string{conlluOutput, jsonOutput, treeOutput, svgOutput, traceOutput}

// A printer writes sentences as one kind of output. But for SVG, which is one
// document, it holds nothing back, so a program can wait for each answer.
type printer struct {
	out      io.Writer
	kind     string
	buffer   []byte
	document draw.Document
}

func newPrinter(out io.Writer, kind string) *printer {
	return &printer{out: out, kind: kind}
}

// print writes the sentences, up to the first that cannot be drawn.
func (p *printer) print(sentences []*stemma.Sentence) (fault error) {
	p.buffer = p.buffer[:0]
	for _, sentence := range sentences {
		if p.buffer, fault = p.append(p.buffer, sentence); fault != nil {
			break
		}
	}
	_, err := p.out.Write(p.buffer)
	return cmp.Or(err, fault)
}

func (p *printer) append(dst []byte, sentence *stemma.Sentence) ([]byte, error) {
	switch p.kind {
	case jsonOutput:
		return sentence.AppendJSON(dst), nil
	case treeOutput:
		return draw.AppendTree(dst, sentence)
	case svgOutput:
		return p.document.Append(dst, sentence), nil
	case traceOutput:
		return draw.AppendTrace(dst, sentence)
	}
	return sentence.Append(dst), nil
}

func (p *printer) close() error {
	if p.kind != svgOutput {
		return nil
	}
	_, err := p.out.Write(p.document.End(p.buffer[:0]))
	return err
}
