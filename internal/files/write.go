package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Write makes path hold what write writes. If anything fails, path stays as it was.
// A symbolic link stays and its target is replaced. A device or pipe is written directly.
func Write(path string, write func(io.Writer) error) error {
	target, direct, err := resolve(path)
	if err != nil {
		return named(path, err)
	}
	if IsCompressed(path) {
		write = compressing(write)
	}
	if direct {
		return writeDirectly(path, write)
	}
	pending, err := newPendingFile(target)
	if err != nil {
		return named(path, err)
	}
	defer discard(pending)
	buffered := bufio.NewWriterSize(namedWriter{pending, path}, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return named(path, pending.CloseAtomicallyReplace())
}

// CheckOutput reports, before any long work, why Write would fail or would replace an input.
func CheckOutput(path string, inputs ...string) error {
	target, direct, err := resolve(path)
	if err != nil {
		return named(path, err)
	}
	if output, err := os.Stat(path); err == nil {
		if input := FindSame(output, inputs); input != "" {
			return fmt.Errorf("%s: the output would replace the input %s", path, input)
		}
	}
	if direct {
		return nil
	}
	pending, err := newPendingFile(target)
	if err != nil {
		return named(path+": cannot write in its folder", err)
	}
	discard(pending)
	return nil
}

// FindSame returns the first of the paths that names the file, or "". A device or a pipe matches none.
func FindSame(file fs.FileInfo, paths []string) string {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && os.SameFile(info, file) {
			return path
		}
	}
	return ""
}

// discard removes a temporary file that did not get its final name. Failing to is harmless.
func discard(pending *pendingFile) { _ = pending.Cleanup() }

func compressing(write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		zipped := gzip.NewWriter(w)
		if err := write(zipped); err != nil {
			return err
		}
		return zipped.Close()
	}
}

func writeDirectly(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return named(path, err)
	}
	if err := write(namedWriter{file, path}); err != nil {
		file.Close()
		return err
	}
	return named(path, file.Close())
}

// resolve follows symbolic links, also to a file that does not exist yet,
// and says whether path must be written directly rather than replaced.
func resolve(path string) (target string, direct bool, err error) {
	if path == "" {
		return "", false, errors.New("the output has no name")
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil: // a loop of links ends here
		return "", false, err
	case info.IsDir():
		return "", false, errFolder
	case !info.Mode().IsRegular():
		return path, true, nil
	}
	for {
		folder, name := filepath.Split(path)
		realFolder, err := filepath.EvalSymlinks(folder + ".")
		if errors.Is(err, fs.ErrNotExist) {
			return "", false, fmt.Errorf("the folder %s does not exist", filepath.Clean(folder))
		} else if err != nil {
			return "", false, err
		}
		path = filepath.Join(realFolder, name)
		// /dev/stdout leads here, and may stand for a regular file that the shell holds open.
		if realFolder == "/dev/fd" || strings.HasPrefix(realFolder, "/proc/") {
			return path, true, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, false, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = realFolder + string(filepath.Separator) + link
		}
	}
}

type namedWriter struct {
	file io.Writer
	path string
}

func (w namedWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, named(w.path, err)
}
