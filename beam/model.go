package stemmabeam

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/storage"
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/checkpoints/english"
	"github.com/stemma/stemma/internal/files"
)

// A Model tells workers which model to parse with. Get one from [FindModel].
type Model struct {
	// Path is "" for the built-in English model.
	Path string
	// Digest is the model's SHA-256. A worker that finds other bytes at the path refuses them.
	Digest string
}

// FindModel checks the model at a path on any of Beam's file systems. The empty path is the built-in English model.
func FindModel(ctx context.Context, path string) (model Model, err error) {
	if path == "" {
		model.Digest, err = storage.Digest(strings.NewReader(english.Model))
		return model, err
	}
	if model.Path, err = storage.Absolute(path); err != nil {
		return Model{}, err
	}
	_, model.Digest, err = readModel(ctx, model.Path)
	return model, err
}

func readModel(ctx context.Context, path string) (content []byte, digest string, err error) {
	err = storage.Read(ctx, path, func(file io.Reader) error {
		unpacked, err := files.Unpack(path, file)
		if err != nil {
			return err
		}
		if content, err = checkpoints.ReadAll(unpacked, 0); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		digest, err = storage.Digest(bytes.NewReader(content))
		return err
	})
	return content, digest, err
}

// loaded holds the parsers of this process. Beam makes a copy of a DoFn for each thread, and they all share these.
var loaded = struct {
	sync.Mutex
	parsers map[Model]*stemma.Parser
}{parsers: map[Model]*stemma.Parser{}}

func (m Model) parser(ctx context.Context) (*stemma.Parser, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.parsers[m] == nil {
		parser, err := m.load(ctx)
		if err != nil {
			return nil, err
		}
		loaded.parsers[m] = parser
	}
	return loaded.parsers[m], nil
}

func (m Model) load(ctx context.Context) (*stemma.Parser, error) {
	if m.Path == "" {
		return stemma.English()
	}
	content, digest, err := readModel(ctx, m.Path)
	if err != nil {
		return nil, err
	}
	if digest != m.Digest {
		return nil, fmt.Errorf("%s: the model has changed since the job began", m.Path)
	}
	parser, err := stemma.Load(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Path, err)
	}
	return parser, nil
}
