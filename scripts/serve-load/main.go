// Command serve-load measures a running `stemma serve` against `stemma infer`, over loopback.
//
// It starts no other program. Run infer first, and pass its output and its time:
//
//	time stemma infer TEXT > inferred.conllu
//	sed -n 's/^# text = //p' inferred.conllu > sentences.txt
//	stemma serve 2> serve.log &
//	go run ./scripts/serve-load -inferred inferred.conllu -infer-seconds 9.5 \
//		-spacy-seconds "$(python scripts/time_spacy.py sentences.txt call)" TEXT
//
// TEXT is plain text of up to 10 MB, with blank lines between its paragraphs.
// It prints a Markdown table, and exits with 1 if a target is missed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"time"
)

const maxPhase = time.Hour

type settings struct {
	address, text, inferred    string
	inferSeconds, spacySeconds float64
	phase, overload            time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.address, "addr", "127.0.0.1:8001", "the server's loopback `address` and port")
	flag.StringVar(&s.inferred, "inferred", "", "the `file` that stemma infer wrote for the text, with the server's default model")
	flag.Float64Var(&s.inferSeconds, "infer-seconds", 0, "how long that took")
	flag.Float64Var(&s.spacySeconds, "spacy-seconds", 0, "spaCy's median time for one sentence (default: no comparison)")
	flag.DurationVar(&s.phase, "phase", 10*time.Second, "the length of each phase of one-sentence requests")
	flag.DurationVar(&s.overload, "overload", 5*time.Minute, "the length of the overload phase; 0 leaves it out")
	flag.Parse()
	if flag.NArg() != 1 || s.inferred == "" || s.inferSeconds <= 0 || s.phase <= 0 || max(s.phase, s.overload) > maxPhase {
		fmt.Fprintln(os.Stderr, "usage: serve-load -inferred FILE -infer-seconds S [flags] TEXT\nA phase lasts an hour at most.")
		flag.PrintDefaults()
		os.Exit(2)
	}
	s.text = flag.Arg(0)
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "serve-load:", err)
		os.Exit(1)
	}
}

// A row is one measurement against its target.
type row struct {
	what, target, measured string
	met, unjudged          bool
}

func run(s settings) error {
	client, err := newClient(s.address)
	if err != nil {
		return err
	}
	corpus, err := readCorpus(s.text, s.inferred)
	if err != nil {
		return err
	}
	b := &bench{settings: s, client: client, corpus: corpus}
	phases := []func() (row, error){b.identity, b.largeDocument, b.manyClients, b.oneClient, b.fairness, b.markup}
	if s.overload > 0 {
		phases = append(phases, b.overloaded)
	}
	fmt.Println("| What | Target | Measured | Met |\n|---|---|---|---|")
	var missed error
	for _, phase := range phases {
		r, err := phase()
		if err != nil {
			return err
		}
		verdict := "yes"
		if r.unjudged {
			verdict = "not judged"
		} else if !r.met {
			verdict, missed = "no", errors.New("a target was missed")
		}
		fmt.Printf("| %s | %s | %s | %s |\n", r.what, r.target, r.measured, verdict)
	}
	return missed
}
