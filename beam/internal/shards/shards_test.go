package shards

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"

	"github.com/stemma/stemma/beam/internal/fixture"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parallel"
)

const threeParagraphs = "It rains.\n\nBad \xff byte.\n\nWe left.\n"

var small = Survey{Bytes: 5, Model: "first"}

type surveyed struct {
	shard   Shard
	content []byte
}

func survey(t *testing.T, s Survey, path string) (found []surveyed) {
	fixture.Check(s.Divide(t.Context(), 0, path, func(shard Shard, content []byte) { found = append(found, surveyed{shard, content}) }))
	return found
}

// run does the steps of a job in turn.
func run(t *testing.T, folder string, found []surveyed) (totals Counts, err error) {
	planned := map[Shard]bool{}
	for _, f := range found {
		planned[f.shard] = true
	}
	err = WithOutput(t.Context(), folder, func(o Output) error {
		err := o.Begin(t.Context())
		if err == nil {
			err = o.RemoveStale(t.Context(), planned)
		}
		for i := 0; i < len(found) && err == nil; i++ {
			var counts Counts
			counts, err = o.Make(t.Context(), fixture.Parser(), found[i].shard, found[i].content)
			totals = totals.Plus(counts)
		}
		return err
	})
	return totals, err
}

func contents(folder string) map[string]string { return fixture.Read(folder + "/[pr]*") }

func zipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	fixture.Must(io.WriteString(w, text))
	fixture.Check(w.Close())
	return file.String()
}

func TestOnlyShardsOfTheSameInputAndModelAreKept(t *testing.T) {
	for name, c := range map[string]struct {
		survey Survey
		text   string
		reused int64
	}{
		"same":            {small, threeParagraphs, 3},
		"one byte":        {small, strings.Replace(threeParagraphs, "\xff", "a", 1), 2},
		"a line for text": {small, strings.Replace(threeParagraphs, "It ", "It\n", 1), 0},
		"shorter":         {small, threeParagraphs[:11], 1},
		"model":           {Survey{Bytes: 5, Model: "second"}, threeParagraphs, 0},
		"size":            {Survey{Bytes: 500, Model: "first"}, threeParagraphs, 0},
		"format":          {Survey{Format: "lines", Bytes: 5, Model: "first"}, threeParagraphs, 0},
	} {
		in, out, fresh := t.TempDir(), t.TempDir(), t.TempDir()
		fixture.Must(run(t, out, survey(t, small, fixture.Write(in, "in", threeParagraphs))))
		changed := survey(t, c.survey, fixture.Write(in, "in", c.text))
		got, want := fixture.Must(run(t, out, changed)), fixture.Must(run(t, fresh, changed))
		if want.Reused = c.reused; got != want || !maps.Equal(contents(out), contents(fresh)) {
			t.Errorf("%s: got %+v %q, want %+v %q", name, got, contents(out), want, contents(fresh))
		}
	}
}

func TestFilesOfOthersAreLeftAlone(t *testing.T) {
	in := fixture.Write(t.TempDir(), "in", threeParagraphs)
	for _, name := range []string{"part-mine.conllu", "part-000000-000002.conllu", "rejects-000000-000000.txt"} {
		for _, next := range []Survey{small, {Bytes: 500}} {
			out := t.TempDir()
			fixture.Must(run(t, out, survey(t, small, in)))
			fixture.Write(out, name, "mine")
			before := contents(out)
			_, err := run(t, out, survey(t, next, in))
			fixture.ExpectError(t, err, name+": stemma-beam did not write this file")
			if !maps.Equal(contents(out), before) {
				t.Errorf("beside %s, the folder became %q", name, contents(out))
			}
		}
	}
}

func TestWhatAKilledWorkerLeftIsMended(t *testing.T) {
	found, out := survey(t, small, fixture.Write(t.TempDir(), "in", threeParagraphs)), t.TempDir()
	fixture.Must(run(t, out, found))
	want := contents(out)
	fixture.Check(os.Remove(out + "/part-000000-000000.conllu"))
	fixture.Check(os.Remove(out + "/rejects-000000-000001.txt"))
	fixture.Write(out, ".stemma-beam/draft-X", "half a sha")
	if got := fixture.Must(run(t, out, found)); got.Reused != 1 || !maps.Equal(contents(out), want) || len(fixture.Read(out+"/.stemma-beam/draft-*")) > 0 {
		t.Errorf("got %+v %q", got, contents(out))
	}
}

func TestAttemptsAtOneShardCanOverlap(t *testing.T) {
	found, once, out := survey(t, Survey{Bytes: 500}, fixture.Write(t.TempDir(), "in", threeParagraphs)), t.TempDir(), t.TempDir()
	fixture.Must(run(t, once, found))
	fixture.Check(WithOutput(t.Context(), out, func(o Output) error {
		return parallel.Each(8, 32, func(_, _ int) error {
			_, err := o.Make(t.Context(), fixture.Parser(), found[0].shard, nil)
			return err
		})
	}))
	if !maps.Equal(contents(out), contents(once)) {
		t.Errorf("got %q", contents(out))
	}
}

func TestInputThatChangesDuringTheJobMakesNoShard(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	found := survey(t, small, fixture.Write(in, "in", threeParagraphs))
	fixture.Write(in, "in", strings.ToUpper(threeParagraphs))
	_, err := run(t, out, found)
	fixture.ExpectError(t, err, "the file changed while the job ran")
	if left := len(contents(out)) + len(fixture.Read(out+"/.stemma-beam/*")); left > 0 {
		t.Errorf("%d files are left", left)
	}
}

func TestAFaultThatEndsTheReadingIsReported(t *testing.T) {
	whole := zipped("One.\n\nTwo.\n\n")
	for _, c := range [][3]string{
		{"cut.gz", whole[:len(whole)-4], "the gzip data is damaged"},
		{"plain.gz", "This is no gzip.", "the data is not gzip"},
		{"a.docx", "PK\x03\x04", "a.docx:1: the data is a zip archive"},
	} {
		out := t.TempDir()
		got := fixture.Must(run(t, out, survey(t, small, fixture.Write(t.TempDir(), c[0], c[1]))))
		if faults := fixture.Join(out + "/rejects-*"); got.Truncated != 1 || got.Rejects != 1 || !strings.Contains(faults, c[2]) {
			t.Errorf("%s: got %+v %q", c[0], got, faults)
		}
	}
}

func TestAFailureOfStorageIsNoReject(t *testing.T) {
	whole := zipped(threeParagraphs)
	for _, length := range []int{3, len(whole) - 9} {
		r := results{shard: Shard{Path: "in.gz"}, trees: conllu.NewWriter(io.Discard), faults: bufio.NewWriter(io.Discard)}
		stored := io.MultiReader(strings.NewReader(whole[:length]), iotest.ErrReader(errors.New("connection lost")))
		fixture.ExpectError(t, r.parse(t.Context(), fixture.Parser(), stored), "connection lost")
	}
}

func TestShardsOfAFileThatCannotSeekCarryTheirContent(t *testing.T) {
	memfs.Write("memfs://in", []byte(threeParagraphs))
	found := survey(t, small, "memfs://in")
	if len(found) != 3 || string(found[2].content) != "We left.\n" {
		t.Fatalf("got %v", found)
	}
	carried, skipped := t.TempDir(), t.TempDir()
	fixture.Must(run(t, carried, found))
	found[2].content = nil
	fixture.Must(run(t, skipped, found))
	if !maps.Equal(contents(carried), contents(skipped)) || !strings.HasPrefix(fixture.Join(carried+"/rejects-*"), "memfs://in:3: invalid UTF-8") {
		t.Errorf("got %q and %q", contents(carried), contents(skipped))
	}
}

func TestTheFoldersNameIsNoPattern(t *testing.T) {
	found, out := survey(t, small, fixture.Write(t.TempDir(), "in", "")), filepath.Join(t.TempDir(), "out[1]")
	fixture.Must(run(t, out, found))
	names := fixture.Must(os.ReadDir(out))
	hasPart := slices.ContainsFunc(names, func(entry os.DirEntry) bool { return entry.Name() == "part-000000-000000.conllu" })
	if got := fixture.Must(run(t, out, found)); got != (Counts{Shards: 1, Reused: 1}) || !hasPart {
		t.Errorf("got %+v and %v", got, names)
	}
}
