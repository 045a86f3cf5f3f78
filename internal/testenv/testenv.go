// Package testenv finds the treebanks and outside programs that some tests need.
// Such a test skips where they are missing, unless STEMMA_REQUIRE_ALL is set, as it is in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns the path of a file in the data folder that STEMMA_DATA names.
func Shared(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("STEMMA_DATA")
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); folder == "" || err != nil {
		missing(t, name+" in $STEMMA_DATA")
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" on PATH")
	}
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("STEMMA_REQUIRE_ALL") != "" {
		t.Fatal("needs " + what)
	}
	t.Skip("needs " + what)
}
