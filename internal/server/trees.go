package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/draw"
)

// maxPageBytes bounds the text on the page, whose answers are built whole and are far larger than it.
const maxPageBytes = 20_000

// A pageRequest is text or CoNLL-U, for a model and perhaps another to set beside it.
type pageRequest struct {
	Text  string `json:"text"`
	Model string `json:"model"`
	Other string `json:"other"`
}

// A reading is one model's parse of the whole text. SVG holds all its trees, for download.
type reading struct {
	Model    string `json:"model"`
	HasMoves bool   `json:"hasMoves"`
	Trees    []tree `json:"trees"`
	SVG      string `json:"svg"`
}

type tree struct {
	Text        string `json:"text"`
	CoNLLU      string `json:"conllu"`
	SVG         string `json:"svg"`
	Words       int    `json:"words"`
	Differences int    `json:"differences"`
}

// readPage returns a request from the page, its model, and its text as sentences that are not yet parsed.
func (s *Server) readPage(ctx context.Context, x *exchange, body []byte) (request pageRequest, model *Model, sentences []*stemma.Sentence, err error) {
	if request, err = decodeJSON[pageRequest](body); err != nil {
		return request, nil, nil, err
	}
	if len(request.Text) > maxPageBytes {
		return request, nil, nil, &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the page takes up to %d bytes of text; for more, use stemma infer or /v1/parse", maxPageBytes)}
	}
	if model, err = s.model(request.Model); err != nil {
		return request, nil, nil, err
	}
	reader, err := model.Parser.With(stemma.Options{SkipTags: true, SkipArcs: true})
	if err != nil {
		return request, nil, nil, err
	}
	in := input{name: "text", text: request.Text}
	if model.Parser.Info().GoldTags {
		in.format = stemma.CoNLLU
	}
	err = reader.Stream(ctx, in.source(), func(batch []*stemma.Sentence) error {
		sentences = append(sentences, batch...)
		return nil
	})
	x.model, x.words = model.Name, data.CountWords(sentences)
	return request, model, sentences, err
}

// drawTrees is /page/trees. Both models parse the first one's words, so that their trees can be compared.
func (s *Server) drawTrees(ctx context.Context, x *exchange, body []byte) error {
	request, model, sentences, err := s.readPage(ctx, x, body)
	if err != nil {
		return err
	}
	first := data.Clone(sentences)
	if err := model.annotate(ctx, first, stemma.Options{Confidence: model.hasConfidence()}); err != nil {
		return err
	}
	if request.Other == "" {
		return sendJSON(x, []reading{newReading(model, first, first)})
	}
	other, err := s.model(request.Other)
	if err != nil {
		return err
	}
	if other.Parser.Info().GoldTags {
		// It reads the first model's tags.
		if err := model.annotate(ctx, sentences, stemma.Options{SkipArcs: true}); err != nil {
			return err
		}
	}
	if err := other.annotate(ctx, sentences, stemma.Options{Confidence: other.hasConfidence()}); err != nil {
		return err
	}
	return sendJSON(x, []reading{newReading(model, first, sentences), newReading(other, sentences, first)})
}

// newReading draws sentences, marking the arcs that differ from their rivals'.
func newReading(model *Model, sentences, rivals []*stemma.Sentence) reading {
	r := reading{Model: model.Name, HasMoves: model.hasMoves(), Trees: make([]tree, len(sentences))}
	var document draw.Document
	var svg []byte
	for i, sentence := range sentences {
		t := tree{Text: sentence.Text(), CoNLLU: string(sentence.Append(nil)), Words: len(sentence.Words)}
		marks := make([]draw.Mark, len(sentence.Words))
		for j, word := range sentence.Words {
			if rival := &rivals[i].Words[j]; word.Head != rival.Head || word.Deprel != rival.Deprel {
				marks[j] = draw.Differing
				t.Differences++
			}
		}
		t.SVG = string(draw.AppendSVG(nil, sentence, marks))
		r.Trees[i], svg = t, document.Append(svg, sentence)
	}
	r.SVG = string(document.End(svg))
	return r
}
