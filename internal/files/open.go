// Package files opens inputs and writes outputs whole or not at all.
// A file whose name ends in .gz is compressed.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

var errFolder = errors.New("is a folder, not a file")

// Open opens a file for reading.
func Open(path string) (io.ReadCloser, error) {
	return OpenCounted(path, io.Discard)
}

// OpenCounted is Open that also writes the bytes it reads, as they are on disk,
// to a counter such as a progress bar.
func OpenCounted(path string, counter io.Writer) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		file.Close()
		return nil, named(path, errFolder)
	}
	content, err := Unpack(path, io.TeeReader(file, counter))
	if err != nil {
		file.Close()
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{content, file}, nil
}

// Unpack returns the content of a file, given its name and its bytes.
func Unpack(path string, stored io.Reader) (io.Reader, error) {
	if !IsCompressed(path) {
		return stored, nil
	}
	unzipped, err := gzip.NewReader(stored)
	if err != nil {
		// Not wrapped: for an empty file err is io.EOF, which callers take for success.
		return nil, fmt.Errorf("%s: the name ends in .gz, but the data is not gzip (%s)", path, err.Error())
	}
	return gzipReader{unzipped}, nil
}

// ErrDamaged is in every error from reading compressed content.
var ErrDamaged = errors.New("the gzip data is damaged or cut short")

// A gzipReader explains gzip's terse errors.
type gzipReader struct{ unzipped io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.unzipped.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return n, err
}

// IsCompressed reports whether a file of this name is gzip.
func IsCompressed(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".gz")
}

// named words an error as "path: cause", with the user's path in place of any temporary one.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
