package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// A corpus is a text with what infer made of it.
type corpus struct {
	text, inferred string
	words          int
	// sentences are requests of one sentence each.
	sentences []request
}

type request struct {
	body         string
	bytes, words int
}

func readCorpus(textPath, inferredPath string) (*corpus, error) {
	text, err := os.ReadFile(textPath)
	if err != nil {
		return nil, err
	}
	inferred, err := os.ReadFile(inferredPath)
	if err != nil {
		return nil, err
	}
	c := &corpus{text: string(text), inferred: string(inferred)}
	for line := range strings.SplitSeq(c.inferred, "\n") {
		if text, found := strings.CutPrefix(line, "# text = "); found {
			c.sentences = append(c.sentences, request{body: form(text, ""), bytes: len(text)})
		} else if id, _, found := strings.Cut(line, "\t"); found && len(c.sentences) > 0 && strings.Trim(id, "0123456789") == "" {
			c.sentences[len(c.sentences)-1].words++
			c.words++
		}
	}
	if c.words == 0 || len(text) == 0 {
		return nil, fmt.Errorf("%s is not the output of stemma infer for a text", inferredPath)
	}
	return c, nil
}

// paragraphs can each be parsed alone with the same result.
func (c *corpus) paragraphs() []string { return regexp.MustCompile(`\n[ \t\r]*\n`).Split(c.text, -1) }

// document returns text of a size, repeating the corpus if it is too short.
func (c *corpus) document(size int) string {
	return strings.ToValidUTF8(strings.Repeat(c.text+"\n\n", size/len(c.text)+1)[:size], "")
}

// withoutIDs removes the sentence IDs, which count from 1 in each request.
func withoutIDs(conllu string) string {
	var rest strings.Builder
	for line := range strings.Lines(conllu) {
		if !strings.HasPrefix(line, "# sent_id = ") {
			rest.WriteString(line)
		}
	}
	return rest.String()
}
