package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/files"
)

var (
	comparedKinds = []string{stemma.ChenManning, stemma.LSTMTransition, stemma.Biaffine}
	// transitionFlags do not apply to the biaffine parser.
	transitionFlags = []string{"system", "oracle", "pseudo-projective", "beam"}
	// A model is kept whatever these flags say. The files among them count by their content.
	unrecordedFlags = []string{"train", "dev", "vectors", "out", "force", "resume", "threads", "log"}
)

// A pendingModel is one that compare has to train.
type pendingModel struct {
	flags trainFlags
	// request lists the data and the flags that shape the model.
	request string
}

// recordPath is where compare notes what it asked of a model. A model's header cannot
// show that a treebank was corrected, or whether its number of epochs was the default.
func recordPath(model string) string { return model + ".inputs" }

// record ties the request to the model that came of it.
func (m *pendingModel) record(info stemma.Info) string {
	return fmt.Sprintf("%smodel %s %v %v\n", m.request, info.FormatSettings(), info.Data, info.DevScores)
}

// planTraining returns an entrant for each kind, which is pending unless the folder holds its finished model.
func (c *compareCommand) planTraining(cmd *cobra.Command) ([]entrant, error) {
	digests, err := c.digestData()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.folder, 0o777); err != nil {
		return nil, err
	}
	var entrants []entrant
	for _, kind := range comparedKinds {
		m := c.newPending(kind, digests)
		e, t := entrant{m.flags.Out, m}, &m.flags.Training
		unfinished := exists(stemma.CheckpointPath(e.path))
		// Training itself refuses to resume a run of other data or settings.
		t.Resume = unfinished && (t.Resume || !t.Force)
		t.Force = t.Force && !t.Resume
		if !unfinished && exists(e.path) {
			if err := m.checkFinished(cmd); err == nil {
				say(cmd.ErrOrStderr(), "keeping %s, which was trained on the same data with the same settings", e.path)
				e.pending = nil
			} else if !t.Force {
				return nil, fmt.Errorf("%w: replace it with --force, or choose another --out", err)
			}
		}
		entrants = append(entrants, e)
	}
	return entrants, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c *compareCommand) newPending(kind, digests string) *pendingModel {
	m := &pendingModel{c.training, digests}
	t, ignored := &m.flags.Training, unrecordedFlags
	t.Parser, t.Out = kind, filepath.Join(c.folder, kind+".model")
	if kind == stemma.Biaffine {
		t.System, t.Oracle, t.PseudoProjective, t.Beam = "", "", false, 0
		ignored = slices.Concat(ignored, transitionFlags)
	}
	for _, flag := range c.trainingFlags {
		if value := flag.Value.String(); value != flag.DefValue && !slices.Contains(ignored, flag.Name) {
			m.request += fmt.Sprintf("--%s=%s\n", flag.Name, value)
		}
	}
	return m
}

// digestData returns a line for each file that training reads, with its role and the hash of its content.
func (c *compareCommand) digestData() (lines string, err error) {
	add := func(role, path string) {
		if path != "" && err == nil {
			var sum []byte
			sum, err = digest(path)
			lines += fmt.Sprintf("%s sha256:%x\n", role, sum)
		}
	}
	for _, path := range c.training.Train {
		add("train", path)
	}
	if c.training.Dev == stemma.NoDev {
		lines += "dev none\n"
	} else {
		add("dev", c.training.Dev)
	}
	add("vectors", c.training.Vectors)
	return lines, err
}

func digest(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: must be a regular file, since each parser reads it again", path)
	}
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return hash.Sum(nil), nil
}

// checkFinished says why the model in the folder is not the one asked for, if it is not.
func (m *pendingModel) checkFinished(cmd *cobra.Command) error {
	path := m.flags.Out
	info, err := readHeader(cmd, path)
	if err != nil {
		return err
	}
	record, err := os.ReadFile(recordPath(path))
	if err != nil {
		return fmt.Errorf("%s exists, with no record that compare trained it (%w)", path, err)
	}
	if string(record) != m.record(info) {
		return fmt.Errorf("%s was trained on other data or with other settings (%s)", path, info.FormatSettings())
	}
	return nil
}

func (m *pendingModel) train(ctx context.Context, cmd *cobra.Command) error {
	parser, err := m.flags.train(ctx, cmd)
	if err != nil {
		return err
	}
	return files.Write(recordPath(m.flags.Out), func(w io.Writer) error {
		_, err := io.WriteString(w, m.record(parser.Info()))
		return err
	})
}
