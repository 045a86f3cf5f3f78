package files

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// A pendingFile has the methods of renameio's, which does not support Windows.
type pendingFile struct {
	*os.File
	target string
}

func newPendingFile(target string) (*pendingFile, error) {
	file, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target))
	return &pendingFile{file, target}, err
}

func (p *pendingFile) CloseAtomicallyReplace() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(p.Name(), p.target)
}

func (p *pendingFile) Cleanup() error {
	p.Close()
	return os.Remove(p.Name())
}
