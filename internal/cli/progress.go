package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

const (
	// quietStart keeps short jobs from flashing a bar.
	quietStart = 500 * time.Millisecond
	// plainInterval is the time between lines of progress where there is no terminal.
	plainInterval = 30 * time.Second
)

// A meter shows how far one long job has come: as a bar on a terminal, and as plain lines elsewhere.
type meter struct {
	out   io.Writer
	label string
	// total is in the job's own units, or -1 if it is not known.
	total int64
	// The bar starts at the work that an earlier run had done.
	first      int64
	start, due time.Time
	bar        *progressbar.ProgressBar
}

func newMeter(out io.Writer, label string, first, total int64) *meter {
	m := &meter{out: out, label: label, total: total, first: first, start: time.Now()}
	if m.due = m.start.Add(plainInterval); isTerminal(out) {
		m.due = m.start.Add(quietStart)
	}
	return m
}

// show reports the units done, and the words that they have held since the meter was made.
func (m *meter) show(done int64, words int) {
	now := time.Now()
	if now.Before(m.due) {
		return
	}
	status := fmt.Sprintf("%s: %.0f words/s", m.label, float64(words)/now.Sub(m.start).Seconds())
	if left := m.total - done; m.total > 0 && done > m.first {
		status += fmt.Sprintf(", %s left", time.Duration(float64(now.Sub(m.start))*float64(max(0, left))/float64(done-m.first)).Round(time.Second))
	}
	if !isTerminal(m.out) {
		say(m.out, "%s", status)
		m.due = now.Add(plainInterval)
		return
	}
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(m.total, progressbar.OptionSetWriter(m.out), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	m.bar.Describe(status)
	_ = m.bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	m.due = now.Add(100 * time.Millisecond)
}

// clear takes the bar off the screen, until the next show.
func (m *meter) clear() {
	if m != nil && m.bar != nil {
		_ = m.bar.Clear()
	}
}
