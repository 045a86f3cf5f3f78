package cli

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/report"
	"github.com/stemma/stemma/internal/textio"
)

type evalCommand struct {
	by                []string
	confusion, asJSON bool
}

func newEval() *cobra.Command {
	var c evalCommand
	cmd := &cobra.Command{
		Use:   "eval GOLD SYSTEM",
		Short: "Score a parser's CoNLL-U output by the CoNLL 2018 metrics",
		Example: `  stemma eval test.conllu parsed.conllu
  stemma eval test.conllu parsed.conllu.gz --by relation,distance --confusion
  stemma infer test.txt | stemma eval test.conllu - --json`,
		Args: cobra.MatchAll(cobra.ExactArgs(2), stdinOnce),
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print one JSON object")
	cmd.Flags().StringSliceVar(&c.by, "by", nil, "also score these `groups`: "+breakdownNames())
	cmd.Flags().BoolVar(&c.confusion, "confusion", false, "also print the confusion matrix of the relations")
	return cmd
}

func stdinOnce(_ *cobra.Command, paths []string) error {
	if first := slices.Index(paths, stdinName); first >= 0 && slices.Contains(paths[first+1:], stdinName) {
		return errors.New("only one of the files can be standard input")
	}
	return nil
}

func breakdownNames() string {
	var names []string
	for _, by := range report.Breakdowns() {
		names = append(names, by.Name)
	}
	return strings.Join(names, ",")
}

func (c *evalCommand) run(cmd *cobra.Command, paths []string) (err error) {
	scores, all := report.Scores{Confusion: c.confusion}, report.Breakdowns()
	for i, name := range c.by {
		found := slices.IndexFunc(all, func(by report.Breakdown) bool { return by.Name == name })
		if found < 0 {
			return &stemma.UsageError{Setting: "by", Problem: "takes any of " + breakdownNames() + ", not " + textio.Quote(name)}
		}
		if !slices.Contains(c.by[:i], name) {
			scores.By = append(scores.By, all[found])
		}
	}
	if scores.Result, err = scoreFiles(cmd, paths[0], paths[1]); err != nil {
		return err
	}
	return printResult(cmd.OutOrStdout(), scores, c.asJSON)
}

func scoreFiles(cmd *cobra.Command, goldPath, systemPath string) (*eval.Result, error) {
	gold, err := openCoNLLU(cmd, goldPath)
	if err != nil {
		return nil, err
	}
	defer gold.Close()
	system, err := openCoNLLU(cmd, systemPath)
	if err != nil {
		return nil, err
	}
	defer system.Close()
	result, err := eval.ScoreStreams(gold.Reader, system.Reader)
	if err == nil && result.Sentences.Gold == 0 {
		return nil, noSentences(gold.name)
	}
	return result, err
}

// A result can be printed for people or for programs.
type result interface {
	json.Marshaler
	Text() []byte
}

func printResult(w io.Writer, r result, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(r)
	}
	_, err := w.Write(r.Text())
	return err
}
