package storage

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
)

// Private is the folder, inside a Folder, for what is no result.
const Private = ".stemma-beam/"

const draftPrefix = Private + "draft-"

// A Folder holds files, each of which appears whole or not at all.
type Folder struct {
	system  filesystem.Interface
	remover filesystem.Remover
	path    string
}

// OpenFolder opens the folder at an absolute path. It need not exist.
func OpenFolder(ctx context.Context, path string) (*Folder, error) {
	system, err := filesystem.New(ctx, path)
	if err != nil {
		return nil, err
	}
	remover, ok := system.(filesystem.Remover)
	if !ok {
		system.Close()
		return nil, fmt.Errorf("%s: the file system cannot remove files, so it cannot hold the output", path)
	}
	return &Folder{system, remover, path}, nil
}

// Close releases the file system.
func (f *Folder) Close() error { return f.system.Close() }

// Path returns the whole path of a file in the folder.
func (f *Folder) Path(name string) string { return f.path + "/" + name }

// List returns the base names of the files that match a pattern.
func (f *Folder) List(ctx context.Context, pattern string) ([]string, error) {
	names, err := f.system.List(ctx, Escape(f.path)+"/"+pattern)
	for i, name := range names {
		names[i] = path.Base(filepath.ToSlash(name))
	}
	return names, err
}

// Has reports whether a file exists. The file systems share no error that says so.
func (f *Folder) Has(ctx context.Context, name string) (bool, error) {
	names, err := f.List(ctx, name)
	return len(names) > 0, err
}

// Digest returns the digest of a file, or "" if it does not exist.
func (f *Folder) Digest(ctx context.Context, name string) (string, error) {
	if exists, err := f.Has(ctx, name); !exists {
		return "", err
	}
	file, err := f.system.OpenRead(ctx, f.Path(name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Digest(file)
}

// Remove removes a file, if it exists.
func (f *Folder) Remove(ctx context.Context, name string) error {
	if exists, err := f.Has(ctx, name); !exists {
		return err
	}
	return f.remover.Remove(ctx, f.Path(name))
}

// RemoveDrafts removes what killed workers have left.
func (f *Folder) RemoveDrafts(ctx context.Context) error {
	names, err := f.List(ctx, draftPrefix+"*")
	for i := 0; i < len(names) && err == nil; i++ {
		err = f.Remove(ctx, Private+names[i])
	}
	return err
}

// Load returns the value in a JSON file, or nil if there is no such file.
func Load[Value any](ctx context.Context, f *Folder, name string) (*Value, error) {
	if exists, err := f.Has(ctx, name); !exists {
		return nil, err
	}
	content, err := filesystem.Read(ctx, f.system, f.Path(name))
	if err != nil {
		return nil, err
	}
	var value Value
	if err := json.Unmarshal(content, &value); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path(name), err)
	}
	return &value, nil
}

// Save writes a value as a JSON file.
func Save[Value any](ctx context.Context, f *Folder, name string, value Value) error {
	draft := f.NewDraft(ctx)
	defer draft.Discard()
	if err := json.NewEncoder(draft).Encode(value); err != nil {
		return err
	}
	return draft.Publish(name)
}

// A Draft is a file that has no public name yet. Its first Write, even of nothing, creates it.
type Draft struct {
	ctx    context.Context
	folder *Folder
	name   string
	file   io.WriteCloser
	hash   hash.Hash
}

// NewDraft returns a draft that no other worker shares.
func (f *Folder) NewDraft(ctx context.Context) *Draft {
	return &Draft{ctx: ctx, folder: f, name: draftPrefix + rand.Text(), hash: sha256.New()}
}

func (d *Draft) Write(p []byte) (n int, err error) {
	if d.file == nil {
		file, err := d.folder.system.OpenWrite(d.ctx, d.folder.Path(d.name))
		if err != nil {
			return 0, err
		}
		d.file = file
	}
	d.hash.Write(p)
	return d.file.Write(p)
}

// Digest returns the digest of what was written, or "" if the draft was never created.
func (d *Draft) Digest() string {
	if d.file == nil {
		return ""
	}
	return hex.EncodeToString(d.hash.Sum(nil))
}

// Publish gives the draft its name, if it was created.
func (d *Draft) Publish(name string) error {
	file := d.file
	if file == nil {
		return nil
	}
	if local, ok := file.(*os.File); ok {
		if err := local.Sync(); err != nil {
			return err
		}
	}
	d.file = nil
	if err := file.Close(); err != nil {
		return err
	}
	return filesystem.Rename(d.ctx, d.folder.system, d.folder.Path(d.name), d.folder.Path(name))
}

// Discard removes a draft that was not published. Failing to is harmless: the next job does.
func (d *Draft) Discard() {
	if d.file != nil {
		d.file.Close()
		_ = d.folder.Remove(d.ctx, d.name)
	}
}
