package stemmabeam

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/storage"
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

// loaded holds the parsers of this process. Beam makes a copy of a DoFn for each thread, and they all share these.
var loaded = struct {
	sync.Mutex
	parsers map[Model]*stemma.Parser
}{parsers: map[Model]*stemma.Parser{}}

// FindModel checks the model at a path on any of Beam's file systems. The empty path is the built-in English model.
func FindModel(ctx context.Context, path string) (model Model, err error) {
	if path != "" {
		if path, err = storage.Absolute(path); err != nil {
			return Model{}, err
		}
	}
	parser, digest, err := load(ctx, path)
	if err != nil {
		return Model{}, err
	}
	loaded.Lock()
	defer loaded.Unlock()
	model = Model{path, digest}
	loaded.parsers[model] = parser // this process may be the worker too
	return model, nil
}

func (m Model) parser(ctx context.Context) (*stemma.Parser, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.parsers[m] == nil {
		parser, digest, err := load(ctx, m.Path)
		if err != nil {
			return nil, err
		}
		if digest != m.Digest {
			return nil, fmt.Errorf("%s: the model is not the one that the job began with", cmp.Or(m.Path, "built-in English"))
		}
		loaded.parsers[m] = parser
	}
	return loaded.parsers[m], nil
}

func load(ctx context.Context, path string) (parser *stemma.Parser, digest string, err error) {
	if path == "" {
		if parser, err = stemma.English(); err == nil {
			digest, err = storage.Digest(strings.NewReader(english.Model))
		}
		return parser, digest, err
	}
	hash := sha256.New()
	err = storage.Read(ctx, path, func(file io.Reader) error {
		content, err := files.Unpack(path, file)
		if err != nil {
			return err
		}
		if parser, err = stemma.Load(io.TeeReader(content, hash)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return parser, hex.EncodeToString(hash.Sum(nil)), err
}
