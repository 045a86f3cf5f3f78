package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	clients   = 64
	longBytes = 5_000_000
	// largeRuns is how many times the whole text is timed.
	largeRuns = 3
)

type bench struct {
	settings
	client *client
	corpus *corpus
	// capacity is the bytes of text a second in a large document.
	capacity float64
}

// together has the clients take numbers from 0 up, each until its work says that there is no more.
func together(work func(i int) (more bool, err error)) error {
	var next atomic.Int64
	var group sync.WaitGroup
	errs := make([]error, clients)
	for c := range errs {
		group.Go(func() {
			for more := true; more && errs[c] == nil; {
				more, errs[c] = work(int(next.Add(1) - 1))
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func (b *bench) identity() (row, error) {
	whole, err := b.client.result(b.corpus.text)
	if err != nil {
		return row{}, err
	}
	paragraphs := b.corpus.paragraphs()
	results := make([]string, len(paragraphs))
	err = together(func(i int) (more bool, err error) {
		if i < len(paragraphs) {
			results[i], err = b.client.result(paragraphs[i])
		}
		return i < len(paragraphs), err
	})
	alone, underLoad := whole == b.corpus.inferred, withoutIDs(strings.Join(results, "")) == withoutIDs(b.corpus.inferred)
	verdict := map[bool]string{true: "identical", false: "different"}
	return row{
		what: "Trees from the server and from `infer`", target: "Identical, also under load", met: alone && underLoad,
		measured: fmt.Sprintf("%d words: %s in one request, %s as %d paragraphs from %d clients", b.corpus.words, verdict[alone], verdict[underLoad], len(paragraphs), clients),
	}, err
}

// speedRow compares a speed with that of infer.
func (b *bench) speedRow(what string, words int, elapsed time.Duration, share float64) row {
	speed, inferSpeed := float64(words)/elapsed.Seconds(), float64(b.corpus.words)/b.inferSeconds
	return row{
		what: what, target: fmt.Sprintf("%.0f%% of the words a second of `infer`", 100*share), met: speed >= share*inferSpeed,
		measured: fmt.Sprintf("%.0f against %.0f: %.0f%%", speed, inferSpeed, 100*speed/inferSpeed),
	}
}

func (b *bench) largeDocument() (_ row, err error) {
	body, times := form(b.corpus.text, ""), make([]time.Duration, largeRuns)
	for i := range times {
		if times[i], err = b.client.time(body); err != nil {
			return row{}, err
		}
	}
	b.capacity = float64(len(b.corpus.text)) / slices.Min(times).Seconds()
	return b.speedRow(fmt.Sprintf("Large documents (median of %d)", largeRuns), b.corpus.words, median(times), 0.9), nil
}

func (b *bench) sentence(i int) request { return b.corpus.sentences[i%len(b.corpus.sentences)] }

func (b *bench) manyClients() (row, error) {
	var words atomic.Int64
	start := time.Now()
	err := together(func(i int) (bool, error) {
		_, err := b.client.time(b.sentence(i).body)
		words.Add(int64(b.sentence(i).words))
		return time.Since(start) < b.phase, err
	})
	return b.speedRow(fmt.Sprintf("%d clients, one sentence a request", clients), int(words.Load()), time.Since(start), 0.5), err
}

// timeSentences sends one sentence after another, at least once, for as long as more says.
func (b *bench) timeSentences(more func() bool) (times []time.Duration, err error) {
	for len(times) == 0 || more() {
		elapsed, err := b.client.time(b.sentence(len(times)).body)
		if err != nil {
			return nil, err
		}
		times = append(times, elapsed)
	}
	return times, nil
}

func (b *bench) oneClient() (row, error) {
	start := time.Now()
	times, err := b.timeSentences(func() bool { return time.Since(start) < b.phase })
	if err != nil {
		return row{}, err
	}
	spacy := time.Duration(b.spacySeconds * float64(time.Second))
	r := row{
		what: "One client, one sentence a request", target: "Median under that of spaCy's `nlp(text)`", met: median(times) < spacy, unjudged: spacy <= 0,
		measured: fmt.Sprintf("%s over %d requests", milliseconds(median(times)), len(times)),
	}
	if !r.unjudged {
		r.measured += ", against " + milliseconds(spacy)
	}
	return r, nil
}

func (b *bench) fairness() (row, error) {
	body := form(b.corpus.document(longBytes), "")
	var long time.Duration
	ended := make(chan error, 1)
	go func() {
		var err error
		long, err = b.client.time(body)
		ended <- err
	}()
	times, err := b.timeSentences(func() bool {
		time.Sleep(20 * time.Millisecond)
		return len(ended) == 0
	})
	if err := errors.Join(err, <-ended); err != nil {
		return row{}, err
	}
	return row{
		what: "A short request while a 5 MB one is running", target: "Under a tenth of the long one's time", met: slices.Max(times) < long/10,
		measured: fmt.Sprintf("median %s and slowest %s of %d, against %.1f s", milliseconds(median(times)), milliseconds(slices.Max(times)), len(times), long.Seconds()),
	}, nil
}

// markup checks the answers. What a browser makes of them, and of a model's labels, is for the server's own tests.
func (b *bench) markup() (row, error) {
	const script = "<script>alert(1)</script>"
	const conllu = "1\t" + script + "\t_\t_\t_\t_\t_\t_\t_\t_\n"
	request := fmt.Sprintf(`{"text":%q}`, conllu)
	r := row{what: "`<script>` in the text", target: "Shown as text", measured: "escaped in the JSON and in the page's SVG", met: true}
	var answer strings.Builder
	for _, call := range [][2]string{{"/process", form(script, "")}, {"/v1/parse", request}, {"/page/trees", request}} {
		answer.Reset()
		header, err := b.client.post(call[0], call[1], &answer)
		if err != nil {
			return row{}, err
		}
		r.met = r.met && !strings.Contains(answer.String(), "<") && header.Get("Content-Type") == "application/json"
	}
	var page []struct{ SVG string }
	err := json.Unmarshal([]byte(answer.String()), &page)
	if r.met = r.met && len(page) == 1 && strings.Contains(page[0].SVG, "&lt;script&gt;") && !strings.Contains(page[0].SVG, "<script"); !r.met {
		r.measured = "not escaped everywhere"
	}
	return r, err
}
