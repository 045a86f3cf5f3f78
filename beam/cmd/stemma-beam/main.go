// Command stemma-beam parses files into shards of CoNLL-U, on any runner of Apache Beam.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3" // beamx brings the local one and gs://
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"github.com/stemma/stemma"
	stemmabeam "github.com/stemma/stemma/beam"
	"github.com/stemma/stemma/internal/textio"
)

const usage = `Usage: stemma-beam --input GLOB --output DIR [--model MODEL] [Beam's flags]

Parses text, CoNLL-U and JSON Lines, gzipped or not, into DIR/part-*.conllu.
Started again, it keeps the shards that are finished and removes its stale ones.

`

const beamUsage = `
Without --runner, the job runs in this process on Prism. Beam's own flags are:

`

// gcPercent trades a little time for memory: the heap is mostly weights, which cost the collector little to keep.
const gcPercent = 50

// stepTrace matches what Beam puts before the error of a step. --verbose shows it.
var stepTrace = regexp.MustCompile(`(?s)^.*DoFn\[[^\n]*\] failed:\n`)

var errUsage = errors.New("see stemma-beam --help")

func main() {
	var job stemmabeam.Job
	own := flag.NewFlagSet("", flag.ExitOnError)
	own.StringVar(&job.Input, "input", "", "the files to parse, as a `pattern` in quotes")
	own.StringVar(&job.Output, "output", "", "the `folder` for the shards")
	own.StringVar(&job.Format, "format", "", "the `kind` of input: conllu, text, lines, tokens or jsonl (default: by name and content)")
	own.Int64Var(&job.ShardBytes, "shard-bytes", stemmabeam.DefaultShardBytes, "about how many `bytes` of input make a shard")
	model := own.String("model", "", "the model `file` (default: built-in English)")
	verbose := own.Bool("verbose", false, "show Beam's log, which has the runner's progress")
	parseFlags(own)

	debug.SetGCPercent(gcPercent)
	beam.Init() // on a remote worker, this does not return
	if !*verbose {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	err := run(context.Background(), job, *model)
	if err == nil {
		return
	}
	say("%v", err)
	if _, wrong := errors.AsType[*stemma.UsageError](err); wrong || errors.Is(err, errUsage) {
		os.Exit(2)
	}
	os.Exit(1)
}

// parseFlags reads the command's own flags together with Beam's many, and keeps them apart in the help.
func parseFlags(own *flag.FlagSet) {
	beams := flag.NewFlagSet("", flag.ExitOnError)
	flag.VisitAll(func(f *flag.Flag) { beams.Var(f.Value, f.Name, f.Usage) })
	own.VisitAll(func(f *flag.Flag) { flag.Var(f.Value, f.Name, f.Usage) })
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		own.PrintDefaults()
		fmt.Fprint(os.Stderr, beamUsage)
		beams.PrintDefaults()
	}
	flag.Parse()
}

func run(ctx context.Context, job stemmabeam.Job, model string) (err error) {
	if flag.NArg() > 0 {
		return fmt.Errorf("%s is no flag; put the --input pattern in quotes, and %w", textio.Quote(flag.Arg(0)), errUsage)
	}
	if job.Model, err = stemmabeam.FindModel(ctx, model); err != nil {
		return err
	}
	pipeline, scope := beam.NewPipelineWithRoot()
	if err := job.Build(ctx, scope); err != nil {
		return err
	}
	if err := beamx.Run(ctx, pipeline); err != nil {
		return errors.New(stepTrace.ReplaceAllString(err.Error(), ""))
	}
	if *jobopts.Async {
		say("the job was submitted")
		return nil
	}
	totals, err := job.Totals(ctx)
	if err != nil {
		return err
	}
	say("documents %d, sentences %d, words %d, rejects %d, shards %d (%d finished before)",
		totals.Documents, totals.Sentences, totals.Words, totals.Rejects, totals.Shards, totals.Reused)
	rejects := strings.TrimRight(job.Output, "/") + "/rejects-*.txt"
	switch {
	case totals.Truncated > 0:
		return fmt.Errorf("the input of %d of the shards could not be read to its end; see %s", totals.Truncated, rejects)
	case totals.Rejects > 0:
		say("the place and cause of each reject are in %s", rejects)
	}
	return nil
}

func say(format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf("stemma-beam: "+format, args...)) {
		fmt.Fprintln(os.Stderr, textio.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
}
