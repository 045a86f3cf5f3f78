package stemmabeam

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/fixture"
	"github.com/stemma/stemma/beam/internal/shards"
)

func TestMain(m *testing.M) {
	register.Function1x1(describe)
	log.LogLevel = "warn"
	beam.Init()
	os.Exit(m.Run())
}

func describe(p Parsed) string {
	return fmt.Sprintf("%s %d\n%s", p.Document, p.Index, p.Sentence.Append(nil))
}

func tinyModel(path string) Model {
	memfs.Write(path, []byte(fixture.Model()))
	return fixture.Must(FindModel(context.Background(), path))
}

func expectCounters(t *testing.T, pipeline *beam.Pipeline, want map[string]int64) {
	t.Helper()
	got := map[string]int64{}
	for _, counter := range fixture.Must(prism.Execute(t.Context(), pipeline)).Metrics().AllMetrics().Counters() {
		if counter.Namespace() == Namespace {
			got[counter.Name()] += counter.Result()
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got counters %v, want %v", got, want)
	}
}

func TestParse(t *testing.T) {
	const text = "The café opens at nine.\n\nWe don't wait."
	counters := map[string]int64{"documents": 1, "rejects": 2}
	var want []string
	for i, sentence := range fixture.Must(fixture.Parser().ParseText(t.Context(), text)) {
		described := strings.Replace(describe(Parsed{"a b", i, *sentence}), "sent_id = ", "sent_id = a%20b-", 1)
		want = append(want, strings.Replace(described, " 0\n#", " 0\n# newdoc id = a b\n#", 1))
		counters["sentences"]++
		counters["words"] += int64(len(sentence.Words))
	}
	pipeline, s := beam.NewPipelineWithRoot()
	documents := beam.Create(s, Document{"a b", text}, Document{"bad", "\n\nBad \xff"}, Document{"zip", "PK\x03\x04"}, Document{})
	sentences, rejects := Parse(s, tinyModel("memfs://model"), documents)
	passert.EqualsList(s, beam.ParDo(s, describe, sentences), want)
	passert.Equals(s, rejects,
		Reject{"bad", 3, "invalid UTF-8 (byte 0xFF); save the file as UTF-8"},
		Reject{"zip", 1, "the data is a zip archive or an office document, not plain text"})
	expectCounters(t, pipeline, counters)
}

func TestJobOnAnotherFileSystem(t *testing.T) {
	memfs.Write("memfs://in/a", []byte("1\tHi\n\n1\tHo\t_\t_\t_\t_\t_\t_\t_\t_\n2\tho\t_\t_\t_\t_\t_\t_\t_\t_\n\n1\tHa\t_\t_\t_\t_\t_\t_\t_\t_\n"))
	job := Job{Input: "memfs://in/*", Output: "memfs://out" + t.TempDir() + "/", Model: tinyModel("memfs://model"), Format: stemma.CoNLLU, ShardBytes: 20}
	for _, reused := range []int64{0, 2} {
		pipeline, s := beam.NewPipelineWithRoot()
		fixture.Check(job.Build(t.Context(), s))
		_, err := job.Totals(t.Context())
		fixture.ExpectError(t, err, "has not finished")
		expectCounters(t, pipeline, map[string]int64{"documents": 1, "sentences": 2, "words": 3, "rejects": 1})
		if got := fixture.Must(job.Totals(t.Context())); got != (Counts{Documents: 1, Sentences: 2, Words: 3, Rejects: 1, Shards: 2, Reused: reused}) {
			t.Errorf("got %+v", got)
		}
	}
}

// arriving plays a side input.
func arriving[T any](values ...T) func(*T) bool {
	return func(next *T) bool {
		if len(values) == 0 {
			return false
		}
		*next, values = values[0], values[1:]
		return true
	}
}

func TestStepsAfterAFailedOneChangeNothing(t *testing.T) {
	job := Job{Input: fixture.Write(t.TempDir(), "a.txt", "We wait."), Output: t.TempDir(), Model: tinyModel("memfs://model")}
	pipeline, s := beam.NewPipelineWithRoot()
	fixture.Check(job.Build(t.Context(), s))
	fixture.Must(prism.Execute(t.Context(), pipeline))
	_, s = beam.NewPipelineWithRoot()
	fixture.Check(job.Build(t.Context(), s))

	clean := cleanFn{Folder: job.Output, Files: 2}
	fixture.Check(clean.ProcessElement(t.Context(), nil, arriving[shards.Shard](), arriving(input{}), func(int64) { t.Error("half a plan was passed on") }))
	if parts := fixture.Read(job.Output + "/part-*"); len(parts) != 1 {
		t.Errorf("after half a plan the shards are %v, want the finished one", parts)
	}
	afterCleaning(task{}, arriving[int64](), func(task) { t.Error("a task started in a folder that was not cleaned") })
	finish := finishFn{job.Output}
	fixture.Check(finish.ProcessElement(t.Context(), 2, arriving(Counts{Shards: 1})))
	_, err := job.Totals(t.Context())
	fixture.ExpectError(t, err, "has not finished")
}

func TestAWorkerLoadsTheJobsModelOnce(t *testing.T) {
	for _, model := range []Model{tinyModel("memfs://model"), fixture.Must(FindModel(t.Context(), ""))} {
		clear(loaded.parsers)
		first := fixture.Must(model.parser(t.Context()))
		if fixture.Must(model.parser(t.Context())) != first {
			t.Errorf("%v was loaded again", model)
		}
		_, err := Model{model.Path, "another"}.parser(t.Context())
		fixture.ExpectError(t, err, "not the one that the job began with")
	}
}
