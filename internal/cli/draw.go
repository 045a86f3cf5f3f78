package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/draw"
)

type drawCommand struct{ output, system string }

func newDraw() *cobra.Command {
	c := drawCommand{output: treeOutput}
	cmd := &cobra.Command{
		Use:   "draw FILE",
		Short: "Draw the trees of a CoNLL-U file, or the moves that build them",
		Example: `  stemma draw parsed.conllu
  stemma draw parsed.conllu --output svg > trees.svg
  stemma draw train.conllu --output trace --system arc-eager`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	addChoice(cmd, &c.output, "output", "the kind of drawing", treeOutput, svgOutput, traceOutput)
	addChoice(cmd, &c.system, "system", "whose moves a trace shows (default: arc-standard, and swap for a non-projective tree)",
		stemma.Systems()...)
	return cmd
}

func (c *drawCommand) run(cmd *cobra.Command, args []string) error {
	if c.system != "" && c.output != traceOutput {
		return &stemma.UsageError{Setting: "system", Problem: "applies only with --output trace"}
	}
	file, err := openCoNLLU(cmd, args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	printer := newPrinter(cmd.OutOrStdout(), c.output)
	for {
		sentence, err := file.Read()
		if errors.Is(err, io.EOF) {
			return printer.close()
		}
		if err == nil && c.output == traceOutput {
			sentence.Derivation, err = draw.Derive(sentence, c.system)
		}
		if err == nil {
			err = printer.print([]*stemma.Sentence{sentence})
		}
		if err != nil {
			return err
		}
	}
}
