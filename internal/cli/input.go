package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/files"
)

// A conlluFile is a CoNLL-U file, or standard input, that is open for reading.
type conlluFile struct {
	*conllu.Reader
	io.Closer
	name string
}

func openCoNLLU(cmd *cobra.Command, path string) (*conlluFile, error) {
	if path == stdinName {
		return &conlluFile{conllu.NewReader(cmd.InOrStdin(), "stdin"), io.NopCloser(nil), "stdin"}, nil
	}
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	return &conlluFile{conllu.NewReader(file, path), file, path}, nil
}
