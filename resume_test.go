package stemma

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestARunStoppedWhileReadingResumesOverAnEarlierModel(t *testing.T) {
	settings := tiny(t, Biaffine)
	want := saved(t, must(Train(t.Context(), settings)))
	settings.Out, settings.Force = writeFile(t, "model", "earlier"), true
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, settings); !errors.Is(err, context.Canceled) || string(must(os.ReadFile(settings.Out))) != "earlier" {
		t.Fatalf("got %v, or the earlier model has changed", err)
	}
	_, err := Open(CheckpointPath(settings.Out))
	expectError(t, err, "has no weights yet")
	settings.Force, settings.Resume = false, true
	must(Train(t.Context(), settings))
	if !bytes.Equal(must(os.ReadFile(settings.Out)), want) {
		t.Error("the model differs from that of an unbroken run")
	}
}

func TestRefusedDataLeavesNoCheckpoint(t *testing.T) {
	folder := t.TempDir()
	_, err := Train(t.Context(), Training{Train: []string{writeFile(t, "empty", "")}, Out: filepath.Join(folder, "model")})
	if expectError(t, err, "no sentences"); len(must(os.ReadDir(folder))) > 0 {
		t.Error("a file is left")
	}
}
