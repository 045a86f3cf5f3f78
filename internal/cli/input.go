package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	builtin "github.com/stemma/stemma/checkpoints/english"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/textio"
)

// A conlluFile is a CoNLL-U file, or standard input, that is open for reading.
type conlluFile struct {
	*conllu.Reader
	io.Closer
	name string
}

func openCoNLLU(cmd *cobra.Command, path string) (*conlluFile, error) {
	file, name, err := openFileOrStdin(cmd, path)
	if err != nil {
		return nil, err
	}
	return &conlluFile{conllu.NewReader(file, name), file, name}, nil
}

// openFileOrStdin also returns the name to use in messages.
func openFileOrStdin(cmd *cobra.Command, path string) (io.ReadCloser, string, error) {
	if path == stdinName {
		return io.NopCloser(cmd.InOrStdin()), "stdin", nil
	}
	file, err := files.Open(path)
	return file, path, err
}

// openFileOrBuiltIn is openFileOrStdin for an argument that can also name the built-in model.
func openFileOrBuiltIn(cmd *cobra.Command, path string) (io.ReadCloser, string, error) {
	if path == english && isBuiltIn(path) {
		return io.NopCloser(strings.NewReader(builtin.Model)), english, nil
	}
	return openFileOrStdin(cmd, path)
}

func noSentences(name string) error { return textio.Errorf(name, 0, "the file has no sentences") }
