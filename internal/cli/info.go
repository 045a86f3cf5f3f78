package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/textio"
)

func newInfo() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "info MODEL",
		Short:   "Describe a model: parser, sizes, labels, training data, settings and dev scores",
		Example: "  stemma info ewt.model\n  stemma info english",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			header, err := readHeader(cmd, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(header)
			}
			_, err = cmd.OutOrStdout().Write(describe(&header))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func readHeader(cmd *cobra.Command, path string) (checkpoints.Header, error) {
	file, name, err := openFileOrBuiltIn(cmd, path)
	if err != nil {
		return checkpoints.Header{}, err
	}
	defer file.Close()
	header, err := checkpoints.ReadHeader(file)
	if err != nil {
		return header, fmt.Errorf("%s: %w", name, err)
	}
	return header, nil
}

func describe(h *checkpoints.Header) []byte {
	var text bytes.Buffer
	row := func(name, value string) {
		fmt.Fprintf(&text, "%-20s%s\n", textio.Printable(name), textio.Printable(value))
	}
	row("parser", h.Parser)
	if h.Unfinished {
		row("state", "a checkpoint of an unfinished run")
	}
	if h.GoldTags {
		row("reads", "gold tags")
	}
	row("predicts", strings.Join(h.Predicts, " "))
	for _, size := range h.Sizes {
		row(size.Name, fmt.Sprint(size.Value))
	}
	row("labels", fmt.Sprintf("%d: %s", len(h.Labels), strings.Join(h.Labels, " ")))
	for _, source := range h.Data {
		if source.Sentences > 0 {
			row(source.Role, fmt.Sprintf("%s (%d sentences, %d words)", source.Name, source.Sentences, source.Words))
		} else {
			row(source.Role, fmt.Sprintf("%s (%d words)", source.Name, source.Words))
		}
	}
	row("settings", h.FormatSettings())
	for _, score := range h.DevScores {
		row("dev "+score.Name, fmt.Sprintf("%.2f", score.Value))
	}
	row("format version", fmt.Sprint(h.Format))
	return text.Bytes()
}
