// Package scripts holds the tests of the shell scripts beside it.
package scripts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stemma/stemma/internal/testenv"
)

func treebankArchive(t *testing.T, files map[string]string) []byte {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder["UD_Toy-A-1/"+name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
		folder[filepath.ToSlash(filepath.Dir("UD_Toy-A-1/"+name))] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	packed := tar.NewWriter(zipped)
	if err := packed.AddFS(folder); err != nil || packed.Close() != nil || zipped.Close() != nil {
		t.Fatal("cannot build the archive: ", err)
	}
	return archive.Bytes()
}

func TestDownloadTreebank(t *testing.T) {
	shell := testenv.Program(t, "sh")
	testenv.Program(t, "curl")
	script, err := filepath.Abs("download-treebank.sh")
	if err != nil {
		t.Fatal(err)
	}
	latest := treebankArchive(t, map[string]string{
		"xx_a-ud-train-b-1.conllu": "3\n\n", "xx_a-ud-train-a-1.conllu": "1\n\n", "xx_a-ud-train-a-2.conllu": "2\n\n",
		"xx_a-ud-test.conllu": "test", "LICENSE.txt": "licence", "stats.xml": "", "not-to-release/draft.conllu": "",
	})
	archives := map[string][]byte{
		"/master.tar.gz": latest,
		"/r2.3.tar.gz":   treebankArchive(t, map[string]string{"xx_a-ud-train.conllu": "whole", "xx_a-ud-train-a.conllu": "part"}),
		"/r2.4.tar.gz":   latest[:len(latest)/2],
		"/r2.5.tar.gz":   treebankArchive(t, map[string]string{"README.md": "to come"}),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if file, ok := strings.CutPrefix(r.URL.Path, "/UD_Toy-A/archive"); ok {
			http.Redirect(w, r, file, http.StatusFound) // as GitHub does
		} else if archive, ok := archives[r.URL.Path]; ok {
			_, _ = w.Write(archive)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	run := func(folder, args string) (string, int) {
		command := exec.Command(shell, append([]string{script}, strings.Fields(args)...)...)
		command.Dir, command.Env = folder, append(os.Environ(), "UD_BASE_URL="+server.URL, "no_proxy=*")
		output, _ := command.CombinedOutput()
		return string(output), command.ProcessState.ExitCode()
	}

	for _, test := range []struct {
		args, says string
		exit       int
		files      map[string]string
	}{
		{"UD_Toy-A", "UD_Toy-A/xx_a-ud-train.conllu\n", 0,
			map[string]string{"xx_a-ud-train.conllu": "1\n\n2\n\n3\n\n", "xx_a-ud-test.conllu": "test", "LICENSE.txt": "licence"}},
		{"Toy-A 2.3", "", 0, map[string]string{"xx_a-ud-train.conllu": "whole"}},
		{"UD_Toy-A 2.4", "not a whole archive", 1, nil},
		{"UD_Toy-A r2.5", "no CoNLL-U files", 1, nil},
		{"UD_Toy-B", "check the name", 1, nil},
		{"UD_Toy-A/", "NAME must", 2, nil},
		{"UD_Toy-A latest", "RELEASE must", 2, nil},
		{"", "usage", 2, nil},
	} {
		folder := t.TempDir()
		if output, exit := run(folder, test.args); exit != test.exit || !strings.Contains(output, test.says) {
			t.Errorf("%q: exit %d, %s", test.args, exit, output)
		}
		got := map[string]string{}
		paths, _ := filepath.Glob(filepath.Join(folder, "UD_Toy-A", "*"))
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			got[filepath.Base(path)] = string(content)
		}
		if left, _ := os.ReadDir(folder); !maps.Equal(got, test.files) || len(left) != min(len(test.files), 1) {
			t.Errorf("%q: left %v, with %q", test.args, left, got)
		}
		if test.exit == 0 {
			if output, exit := run(folder, test.args); exit != 1 || !strings.Contains(output, "exists already") {
				t.Errorf("%q again: exit %d, %s", test.args, exit, output)
			}
		}
	}
}
