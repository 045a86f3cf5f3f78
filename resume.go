package stemma

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/trainer"
)

// CheckpointPath returns where training keeps the unfinished run of a model.
func CheckpointPath(out string) string { return out + ".checkpoint" }

// A savedRun is what a training checkpoint adds to a model, beside the optimizer's tensors.
type savedRun struct {
	// Fingerprint is empty until the run has read its data.
	Fingerprint []byte           `msgpack:"fingerprint"`
	Position    trainer.Position `msgpack:"position"`
}

// identify returns a hash of the data, of the teachers, and of the weights that the run starts from.
func (s *trainingRun) identify(start []checkpoints.Tensor) []byte {
	c, hash := s.corpus, sha256.New()
	for _, teacher := range s.Teachers {
		start = slices.Concat(start, teacher.model.file.Tensors)
	}
	var text []byte
	for _, part := range [][]*Sentence{c.train, c.dev, c.raw} {
		fmt.Fprintln(hash, len(part))
		for _, sentence := range part {
			text = sentence.Append(text[:0])
			hash.Write(text)
		}
	}
	for _, tensor := range start {
		hash.Write(tensor.Data)
	}
	return hash.Sum(nil)
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// checkOutput makes sure, before any work, that the model can be written and that nothing is lost by it.
func (s *trainingRun) checkOutput() error {
	if s.Out == "" {
		return nil
	}
	checkpoint := CheckpointPath(s.Out)
	if err := files.CheckOutput(s.Out, s.inputs()...); err != nil {
		return err
	}
	if info, err := os.Stat(s.Out); err == nil && !info.Mode().IsRegular() {
		return firstBroken(rule{s.Resume, "resume", "needs an --out that is a file, not a device or a pipe"})
	}
	if err := files.CheckOutput(checkpoint, s.inputs()...); err != nil {
		return err
	}
	s.checkpoint = checkpoint
	switch {
	case s.Force || s.Resume && exists(checkpoint):
	case exists(checkpoint):
		return fmt.Errorf("%s holds an unfinished run: go on with --resume, or start again with --force", checkpoint)
	case exists(s.Out) && s.Resume:
		return fmt.Errorf("%s exists, and there is no unfinished run to resume: replace it with --force", s.Out)
	case exists(s.Out):
		return fmt.Errorf("%s exists: replace it with --force", s.Out)
	}
	return nil
}

// resumedState returns the state to go on from, or nil to start at the beginning.
func (s *trainingRun) resumedState() (*trainer.State, error) {
	if !s.Resume {
		return nil, s.markStart()
	}
	path := s.checkpoint
	content, err := readModelFile(path)
	if err != nil {
		return nil, err
	}
	saved, err := checkpoints.Decode[spec](content)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case saved.Spec.Run == nil:
		return nil, fmt.Errorf("%s is a finished model, not a checkpoint", path)
	case len(saved.Spec.Run.Fingerprint) == 0:
		s.OnNote("there is no earlier work to resume, so training starts at the beginning")
		return nil, s.markStart()
	case !slices.Equal(saved.Header.Settings, s.model.file.Header.Settings):
		return nil, fmt.Errorf("%s: the run began with other settings, which --resume must repeat: %s", path, saved.Header.FormatSettings())
	case !bytes.Equal(saved.Spec.Run.Fingerprint, s.fingerprint):
		return nil, fmt.Errorf("%s: the run began with other data, which --resume must be given again", path)
	case len(saved.Tensors) == 0:
		return nil, nil
	}
	s.OnNote("resuming from " + path)
	return &trainer.State{Position: saved.Spec.Run.Position, Tensors: saved.Tensors}, nil
}

// markStart writes a checkpoint without weights, which holds a resumed run to this one's data and settings.
func (s *trainingRun) markStart() error { return s.saveCheckpoint(trainer.State{}) }

func (s *trainingRun) saveCheckpoint(state trainer.State) error {
	return s.writeCheckpoint(*s.model.file, state)
}

func (s *trainingRun) writeCheckpoint(file modelFile, state trainer.State) error {
	if s.checkpoint == "" {
		return nil
	}
	file.Header.Unfinished, file.Spec.Run, file.Tensors = true, &savedRun{s.fingerprint, state.Position}, state.Tensors
	return files.Write(s.checkpoint, file.Write)
}

func (s *trainingRun) removeCheckpoint() error {
	if err := os.Remove(s.checkpoint); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
