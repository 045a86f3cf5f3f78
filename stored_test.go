package stemma

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/embed"
)

var remake = flag.Bool("remake", false, "write the stored models anew; only for a format version that has not been released")

const storedFolder = "testdata/format1"

// shrink makes models of a few kilobytes.
func shrink(r *recipe) {
	r.tableLimit = 1 << 15
	r.encoder = embed.Dimensions{Word: 8, Spelling: 8, Characters: 4, Hidden: 12, Layers: 2}
	r.tokenizer = embed.Dimensions{Word: 4, Spelling: 8, Features: 4, Hidden: 8, Layers: 1}
	r.arcWidth, r.labelWidth, r.noise, r.tokenizerPlan.Rate = 8, 8, embed.Noise{}, 0.03
}

func tiny(t *testing.T, kind string) Training {
	settings := Training{Train: []string{sampleTrain}, Dev: sampleTest, Parser: kind, Epochs: 40, Threads: 1, revise: shrink}
	if findKind(kind).neural {
		settings.Vectors = writeFile(t, "v.vec", "cat 1 0.5\nboat -1 2\n")
	}
	return settings
}

func storedParses(t *testing.T, path string) string {
	parser := must(Open(path))
	if parser.model.kind.neural {
		parser = must(parser.With(Options{Precision: Float32}))
	}
	return format(must(parser.ParseText(t.Context(), "The cat didn't see the old boat. She sleeps in a barn.")))
}

func checkStored(t *testing.T, name string) {
	path := filepath.Join(storedFolder, name)
	got := storedParses(t, path)
	if *remake {
		if err := os.WriteFile(path+".conllu", []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want := string(must(os.ReadFile(path + ".conllu"))); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestStoredModelsStillParseAlike(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		if *remake {
			settings := tiny(t, kind)
			settings.Out, settings.Force = filepath.Join(storedFolder, kind+".model"), true
			must(Train(t.Context(), settings))
		}
		checkStored(t, kind+".model")
	})
}

func TestAStoredCheckpointStillOpensAndResumes(t *testing.T) {
	settings := tiny(t, Biaffine)
	settings.Out = filepath.Join(storedFolder, "unfinished")
	if *remake {
		ctx, cancel := context.WithCancel(t.Context())
		interrupted := settings
		interrupted.Force, interrupted.OnEpoch = true, func(e Epoch) error {
			if e.Task == "tokenizer" && e.Number == 20 {
				cancel()
			}
			return nil
		}
		if _, err := Train(ctx, interrupted); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	checkStored(t, CheckpointPath("unfinished"))

	copied := writeFile(t, CheckpointPath("model"), string(must(os.ReadFile(CheckpointPath(settings.Out)))))
	settings.Out, settings.Resume = filepath.Join(filepath.Dir(copied), "model"), true
	var first Epoch
	settings.OnEpoch = func(e Epoch) error {
		if first.Task == "" {
			first = e
		}
		return nil
	}
	if must(Train(t.Context(), settings)); first.Task != "tokenizer" || first.Number != 21 {
		t.Errorf("the run went on with epoch %d of the %s", first.Number, first.Task)
	}
}

// checkDamaged gives the bytes a right checksum, as only a crafted file has, and expects a refusal or a working model.
func checkDamaged(t *testing.T, content []byte) {
	if end := len(content) - 5; end > 0 {
		content = binary.BigEndian.AppendUint32(append(bytes.Clone(content[:end]), 0xce), crc32.Checksum(content[:end], crc32.MakeTable(crc32.Castagnoli)))
	}
	parser, err := Load(bytes.NewReader(content))
	if err != nil {
		if !errors.Is(err, checkpoints.ErrCorrupt) && !errors.Is(err, checkpoints.ErrForeign) && !errors.Is(err, checkpoints.ErrNewer) {
			t.Fatal(err)
		}
		return
	}
	if parser.Info().Parser == Biaffine {
		parser = must(parser.With(Options{Confidence: true}))
	}
	sentences, err := parser.ParseText(t.Context(), "The cats didn't sleep. Go!")
	if err != nil && !errors.As(err, new(*UsageError)) {
		t.Fatal(err)
	}
	for _, sentence := range sentences {
		if err := sentence.CheckTree(); err != nil {
			t.Fatal(err)
		}
	}
}

func storedModels() (contents [][]byte) {
	for _, kind := range Kinds() {
		contents = append(contents, must(os.ReadFile(filepath.Join(storedFolder, kind+".model"))))
	}
	return contents
}

func TestNoDamageToAModelCausesAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, content := range storedModels() {
		for range 300 {
			damaged := bytes.Clone(content)
			// Most of the structure lies in the first kilobytes.
			damaged[random.IntN(min(len(content), 1<<(10+random.IntN(8))))] = byte(random.Uint32())
			checkDamaged(t, damaged)
		}
	}
}

// FuzzLoad splices bytes into the stored models: whole files are too large for the fuzzer to mutate well.
func FuzzLoad(f *testing.F) {
	models := storedModels()
	f.Add(uint8(0), uint32(900), uint8(1), []byte{0xc0})
	f.Add(uint8(1), uint32(2000), uint8(2), []byte{0xcd, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, model uint8, at uint32, cut uint8, inserted []byte) {
		content := models[int(model)%len(models)]
		from := int(at) % len(content)
		checkDamaged(t, slices.Concat(content[:from], inserted, content[min(len(content), from+int(cut)):]))
	})
}
