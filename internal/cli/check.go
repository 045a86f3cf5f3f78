package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/tree"
)

// labelsListed has room for the relations and subtypes of any real treebank.
const labelsListed = 150

func newCheck() *cobra.Command {
	return &cobra.Command{
		Use:     "check FILE...",
		Short:   "List every fault in CoNLL-U files, and count what they hold",
		Example: "  stemma check train.conllu dev.conllu.gz\n  cat parts/*.conllu | stemma check -",
		Args:    cobra.MatchAll(cobra.MinimumNArgs(1), stdinOnce),
		RunE: func(cmd *cobra.Command, paths []string) error {
			out, faults := bufio.NewWriter(cmd.OutOrStdout()), 0
			for _, path := range paths {
				c := census{out: out, labels: map[string]bool{}}
				c.check(cmd, path)
				faults += c.faults
			}
			// Faults fail the command even where the reader of the list has gone.
			if err := out.Flush(); faults == 0 {
				return err
			}
			return errors.New("found " + counted(faults, "fault"))
		},
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A census lists one file's faults, and counts what its sound sentences hold.
type census struct {
	out                     io.Writer
	faults, faultySentences int

	sentences, words, headless int
	labels                     map[string]bool
	// trees counts the sentences that have arcs.
	trees, nonProjective int
}

func (c *census) report(fault error) {
	c.faults++
	say(c.out, "%v", fault)
}

func (c *census) check(cmd *cobra.Command, path string) {
	file, err := openCoNLLU(cmd, path)
	if err != nil {
		c.report(err)
		return
	}
	defer file.Close()
	block, err := file.ReadBlock()
	hasRows := false
	for ; err == nil; block, err = file.ReadBlock() {
		c.add(block)
		hasRows = hasRows || block.Rows > 0
	}
	if !errors.Is(err, io.EOF) {
		c.report(fmt.Errorf("%w (the rest cannot be read)", err))
	} else if !hasRows {
		c.report(noSentences(file.name))
	}
	c.summarize(file.name)
}

func (c *census) add(block conllu.Block) {
	sentence, err := block.Parse()
	if err != nil || sentence.CheckTree() != nil {
		for _, fault := range block.Faults() {
			c.report(fault)
		}
		c.faultySentences += min(block.Rows, 1)
		return
	}
	headless := 0
	for i := range sentence.Words {
		word := &sentence.Words[i]
		if word.Head == conllu.NoHead {
			headless++
		}
		if word.Deprel != conllu.Gap && !c.labels[word.Deprel] {
			c.labels[strings.Clone(word.Deprel)] = true // or it would keep its whole sentence in memory
		}
	}
	c.sentences, c.words, c.headless = c.sentences+1, c.words+len(sentence.Words), c.headless+headless
	if headless < len(sentence.Words) {
		if c.trees++; !tree.IsProjective(sentence.Heads()) {
			c.nonProjective++
		}
	}
}

func (c *census) summarize(name string) {
	say(c.out, "%s: %s, %s, %s, %s", strings.ReplaceAll(name, "\n", `\n`),
		counted(c.faults, "fault"), counted(c.sentences, "sentence"), counted(c.words, "word"), counted(len(c.labels), "label"))
	if c.faultySentences > 0 {
		say(c.out, "  not counted: %s with faults", counted(c.faultySentences, "sentence"))
	}
	if c.trees > 0 {
		say(c.out, "  non-projective: %d of %s (%.1f%%)", c.nonProjective, counted(c.trees, "tree"), 100*float64(c.nonProjective)/float64(c.trees))
	}
	if c.headless > 0 {
		say(c.out, "  without a head: %s", counted(c.headless, "word"))
	}
	labels := slices.Sorted(maps.Keys(c.labels))
	if len(labels) > labelsListed {
		labels = append(labels[:labelsListed], "…")
	}
	if len(labels) > 0 {
		say(c.out, "  labels: %s", strings.Join(labels, " "))
	}
}
