package stemma

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
)

// scripts/benchmark.py runs these beside spaCy.

func largeTreebankPath(b *testing.B) string {
	path := os.Getenv("STEMMA_EWT")
	if path == "" {
		b.Skip("needs the path of EWT's training file in STEMMA_EWT")
	}
	return path
}

func BenchmarkOneSentence(b *testing.B) {
	parser := must(must(English()).With(Options{Threads: 1}))
	for b.Loop() {
		must(parser.ParseText(b.Context(), "The committee said on Tuesday that it would review the proposal before the end of the current budget year."))
	}
}

// BenchmarkSerialShare times the part of a stream that no second core can help with: cutting one endless paragraph, numbering and writing.
func BenchmarkSerialShare(b *testing.B) {
	var text strings.Builder
	for _, sentence := range readSample(b, largeTreebankPath(b)) {
		text.WriteString(sentence.Text() + " ")
	}
	parser := must(English())
	sentences, splitter := must(parser.ParseText(b.Context(), text.String())), parser.workers.newWorker().splitter
	var output []byte
	for b.Loop() {
		source := Source{Reader: strings.NewReader(text.String()), Format: Text, IDs: &Numbering{}}
		if err := source.read(splitter, func(unit, int) error { return nil }); err != nil {
			b.Fatal(err)
		}
		for i, sentence := range sentences {
			sentence.Comments = sentence.Comments[len(sentence.Comments)-1:]
			var r result
			r.Sentences = sentences[i : i+1]
			source.number(&r)
			output = sentence.Append(output[:0])
		}
	}
	b.ReportMetric(float64(b.N*data.CountWords(sentences))/b.Elapsed().Seconds(), "words/s")
}

// A yardstick times the matrix kernel alone, on operands that are in cache.
type yardstick struct {
	a, c                kernel.Matrix
	b                   kernel.Packed
	operations, seconds float64
}

func newYardstick() *yardstick {
	y := &yardstick{a: kernel.NewMatrix(96, 256), c: kernel.NewMatrix(96, 512)}
	weights := kernel.NewMatrix(y.a.Cols, y.c.Cols)
	for _, values := range [][]float32{y.a.Data, weights.Data} {
		for i := range values {
			values[i] = rand.Float32() - 0.5
		}
	}
	y.b.Pack(weights)
	return y
}

func (y *yardstick) sample() {
	kernel.Mul(y.c, y.a, &y.b, nil)
	start := time.Now()
	for range 10 {
		kernel.Mul(y.c, y.a, &y.b, nil)
		y.operations += float64(2 * len(y.c.Data) * y.a.Cols)
	}
	y.seconds += time.Since(start).Seconds()
}

// BenchmarkTrainEpoch counts six operations for each weight of the parser's matrices and each word or root. That
// leaves out the arc products and most of the character encoder's, so the true figure is a little higher.
// The kernel is timed after every batch, so that a busy machine slows both alike.
func BenchmarkTrainEpoch(b *testing.B) {
	sentences := readSample(b, largeTreebankPath(b))
	rowsPerWord := 1 + float64(len(sentences))/float64(data.CountWords(sentences))
	for _, threads := range []int{1, 2} {
		b.Run(fmt.Sprint("threads=", threads), func(b *testing.B) {
			var speed, weights float64
			alone := newYardstick()
			settings := Training{Train: []string{largeTreebankPath(b)}, Dev: NoDev, Epochs: 1, Threads: threads}
			settings.OnProgress = func(p Progress) {
				if p.Task == parsing.ParserTask {
					alone.sample()
				}
			}
			settings.OnEpoch = func(e Epoch) error {
				if e.Task == parsing.ParserTask {
					speed = e.WordsPerSecond
				}
				return nil
			}
			for b.Loop() {
				weights = 0
				for _, tensor := range must(Train(b.Context(), settings)).model.file.Tensors {
					if tensor.Element == checkpoints.Int16 && strings.HasPrefix(tensor.Name, "parser.") {
						weights += float64(tensor.Rows * tensor.Cols)
					}
				}
			}
			b.ReportMetric(speed, "words/s")
			b.ReportMetric(6*weights*rowsPerWord*speed/1e9, "GFLOP/s")
			b.ReportMetric(alone.operations/alone.seconds/1e9, "kernel-GFLOP/s")
		})
	}
}
