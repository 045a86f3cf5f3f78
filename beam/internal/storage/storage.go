// Package storage finds, reads and writes files on any of Beam's file systems.
package storage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // serves paths without a scheme
)

func isLocal(path string) bool { return !strings.Contains(path, "://") }

// Absolute returns a name for the path that does not depend on the working directory, and ends in no slash.
func Absolute(path string) (string, error) {
	if isLocal(path) {
		return filepath.Abs(path)
	}
	return strings.TrimRight(path, "/"), nil
}

// InFolder reports whether a file lies directly in a folder. Both paths are absolute.
func InFolder(file, folder string) bool {
	if !isLocal(file) {
		return file[:strings.LastIndex(file, "/")] == folder
	}
	parent, parentErr := os.Stat(filepath.Dir(file))
	info, err := os.Stat(folder)
	return parentErr == nil && err == nil && os.SameFile(parent, info)
}

// Escape returns the pattern that matches the path alone. Cloud Storage knows brackets, but no backslash.
func Escape(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", `\`, `[\\]`).Replace(filepath.ToSlash(path))
}

// Find returns the absolute paths of the files that match a pattern, in order. It leaves out folders.
func Find(ctx context.Context, pattern string) ([]string, error) {
	system, err := filesystem.New(ctx, pattern)
	if err != nil {
		return nil, err
	}
	defer system.Close()
	matches, err := system.List(ctx, pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	var paths []string
	for _, path := range matches {
		switch file, err := isFile(path); {
		case err != nil:
			return nil, err
		case file:
			if path, err = Absolute(path); err != nil {
				return nil, err
			}
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func isFile(path string) (bool, error) {
	if !isLocal(path) {
		return !strings.HasSuffix(path, "/"), nil
	}
	switch info, err := os.Stat(path); {
	case err != nil || info.IsDir():
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s: is a pipe or a device, and a job reads its input more than once", path)
	}
	return true, nil
}

// Digest reads to the end, and returns the SHA-256 of what it read.
func Digest(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, struct{ io.Reader }{r}) // hides a WriteTo that would copy all at once
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Read calls read with the file's bytes, which are an io.Seeker if the file system allows it.
func Read(ctx context.Context, path string, read func(io.Reader) error) error {
	system, err := filesystem.New(ctx, path)
	if err != nil {
		return err
	}
	defer system.Close()
	file, err := system.OpenRead(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

// Skip passes over the first bytes of a file.
func Skip(file io.Reader, count int64) (err error) {
	if seeker, ok := file.(io.Seeker); ok {
		_, err = seeker.Seek(count, io.SeekStart)
	} else {
		_, err = io.CopyN(io.Discard, file, count)
	}
	return err
}
