//go:build unix

package files

import (
	"fmt"
	"io/fs"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer unix.Umask(unix.Umask(0o027))
	must(t, Write("out", text("a")))
	wantMode(t, "out", 0o640)
	must(t, os.Chmod("out", 0o600))
	must(t, Write("out", text("b")))
	wantMode(t, "out", 0o600)
}

func TestLinksStay(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o700))
	must(t, os.Symlink("../target", "folder/link"))
	for _, content := range []string{"made", "replaced"} {
		must(t, Write("folder/link", text(content)))
		wantContent(t, "target", content)
	}
	must(t, os.Symlink("loop", "loop"))
	if Write("loop", text("")) == nil {
		t.Error("a loop of links was written")
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, unix.Mkfifo("pipe", 0o600))
	must(t, CheckOutput("pipe"))
	written := make(chan error)
	go func() { written <- Write("pipe", text("through")) }()
	wantContent(t, "pipe", "through")
	must(t, <-written)
	wantMode(t, "pipe", fs.ModeNamedPipe|0o600)
}

// This is what /dev/stdout is after ">> log".
func TestOpenDescriptorIsNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	must(t, err)
	defer log.Close()
	must(t, text("earlier ")(log))
	must(t, os.Symlink(fmt.Sprintf("/dev/fd/%d", log.Fd()), "stdout"))
	must(t, Write("stdout", text("later")))
	wantContent(t, "log", "earlier later")
}
