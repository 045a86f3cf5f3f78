package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/parsing"
)

// A trainReport shows a training run's progress, and logs its epochs.
type trainReport struct {
	out   io.Writer
	log   *os.File
	meter *meter
	// parser tells apart the runs that share a log, as those of compare do.
	parser string
}

func (r *trainReport) note(text string) {
	r.meter.clear()
	say(r.out, "%s", text)
}

func (r *trainReport) progress(p stemma.Progress) {
	if r.meter == nil || r.meter.label != p.Task {
		r.meter = newMeter(r.out, p.Task, int64(p.Words), int64(p.Total))
	}
	r.meter.show(int64(p.Words), p.Words-int(r.meter.first))
}

func formatScores(scores []checkpoints.Score) string {
	var text strings.Builder
	for i, score := range scores {
		if i == 0 {
			text.WriteString("; dev")
		}
		fmt.Fprintf(&text, " %s %.2f", score.Name, score.Value)
	}
	return text.String()
}

func (r *trainReport) epoch(e stemma.Epoch) error {
	line := fmt.Sprintf("%s epoch %d/%d: loss %.3f, %.0f words/s%s", e.Task, e.Number, e.Of, e.Loss, e.WordsPerSecond, formatScores(e.Scores))
	if e.Best {
		line += " *"
	}
	r.note(line)
	if r.log == nil || e.Task != parsing.ParserTask {
		return nil
	}
	score := func(name string) *float64 {
		for _, score := range e.Scores {
			if score.Name == name {
				return &score.Value
			}
		}
		return nil
	}
	return r.appendToLog(logEntry{e.Number, e.Loss, e.WordsPerSecond, score("UAS"), score("LAS"), score("UPOS"), r.parser})
}

type logEntry struct {
	Epoch          int      `json:"epoch"`
	Loss           float64  `json:"loss"`
	WordsPerSecond float64  `json:"words_per_second"`
	UAS            *float64 `json:"dev_uas"`
	LAS            *float64 `json:"dev_las"`
	UPOS           *float64 `json:"dev_upos"`
	Parser         string   `json:"parser"`
}

func (r *trainReport) appendToLog(entry logEntry) (err error) {
	if files.IsCompressed(r.log.Name()) {
		// Each line is a gzip member of its own, so the log is whole whenever the run stops.
		zipped := gzip.NewWriter(r.log)
		err = cmp.Or(json.NewEncoder(zipped).Encode(entry), zipped.Close())
	} else {
		err = json.NewEncoder(r.log).Encode(entry)
	}
	if err != nil {
		// Not wrapped: a closed pipe would pass for success, and there is no model yet.
		return fmt.Errorf("cannot keep the log: %s", err.Error())
	}
	return nil
}

// openLog opens the log for appending, unless it is one of the run's other files.
func (f *trainFlags) openLog() (*os.File, error) {
	if log := filepath.Clean(f.log); log == filepath.Clean(f.Out) || log == filepath.Clean(stemma.CheckpointPath(f.Out)) {
		return nil, &stemma.UsageError{Setting: "log", Problem: "names the same file as --out, or its checkpoint"}
	}
	if err := files.CheckOutput(f.log, slices.Concat([]string{f.Dev, f.Vectors, f.Raw, f.init, f.Out}, f.Train, f.teachers)...); err != nil {
		return nil, err
	}
	return os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

// openInput opens a model that training reads, which its output must not replace.
func openInput(model, out string) (*stemma.Parser, error) {
	if err := files.CheckOutput(out, model); err != nil {
		return nil, err
	}
	if checkpoint := stemma.CheckpointPath(out); exists(checkpoint) {
		if err := files.CheckOutput(checkpoint, model); err != nil {
			return nil, err
		}
	}
	return openModel(model)
}
