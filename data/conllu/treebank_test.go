package conllu

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stemma/stemma/internal/testenv"
)

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTreebanksComeBackUnchanged(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "ud"), "*.conllu"))
	if len(paths) == 0 {
		t.Fatal("no treebanks")
	}
	for _, path := range paths {
		text := readFile(t, path)
		sentences, err := readAll(text)
		if isCoNLLU, _ := Sniff([]byte(text)); err != nil || writeAll(t, sentences) != text || faults(text) != nil || !isCoNLLU {
			t.Errorf("%s: %v, %q", path, err, faults(text))
		}
	}
}

func TestAwkwardFiles(t *testing.T) {
	folder := testenv.Shared(t, "inputs")
	for _, line := range strings.Split(strings.TrimSuffix(readFile(t, filepath.Join(folder, "cases.tsv")), "\n"), "\n")[1:] {
		cells := strings.Split(line, "\t")
		kind, name, _ := strings.Cut(cells[0], "/")
		text := readFile(t, filepath.Join(folder, kind, name))
		sentences, err := readAll(text)
		found := faults(text)
		switch kind {
		case "accept":
			if want := readFile(t, filepath.Join(folder, kind, cmp.Or(cells[2], name))); err != nil || found != nil || writeAll(t, sentences) != want {
				t.Errorf("%s: %v, %q", name, err, found)
			}
		case "refuse":
			place, _, _ := strings.Cut(cells[1], ":")
			number, oneLine := strings.CutPrefix(place, "line ")
			if text != "" && (found == nil || oneLine && !strings.HasPrefix(found[0], "f:"+number+":")) {
				t.Errorf("%s: got %q, want %s", name, found, cells[1])
			}
		case "text":
			if isCoNLLU, _ := Sniff([]byte(text)); isCoNLLU {
				t.Errorf("%s is taken for CoNLL-U", name)
			}
		}
	}
}

func BenchmarkTreebank(b *testing.B) {
	text := readFile(b, testenv.Shared(b, "ud/en_ewt-ud-train.conllu"))
	sentences, _ := readAll(text)
	each := func(write func(*Sentence, []byte) []byte) func() {
		return func() {
			var buffer []byte
			for _, s := range sentences {
				buffer = write(s, buffer[:0])
			}
		}
	}
	for name, work := range map[string]func(){
		"ReadBlock": func() { blocks(text) }, "Read": func() { _, _ = readAll(text) },
		"Append": each((*Sentence).Append), "AppendJSON": each((*Sentence).AppendJSON),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}
