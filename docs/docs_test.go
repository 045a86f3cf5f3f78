// Package docs holds the tests that keep the manual true.
package docs

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stemma/stemma/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	paths, err := filepath.Glob("*.md")
	check(t, err)
	return append(paths, "../README.md", "../checkpoints/english/README.md")
}

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlugs = regexp.MustCompile(`[^\pL\pN -]`)
)

func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || match[2] != "" && !hasAnchor(read(t, target), match[2]) {
				t.Errorf("%s: %s leads nowhere", page, match[0][1:])
			}
		}
	}
}

var (
	// An example is a block of commands, and perhaps a block of their output.
	example     = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")
	goRun       = regexp.MustCompile(`go run \./cmd/(?:stemma )?`)
	callsStemma = regexp.MustCompile(`(^|\| )stemma `)
	// A synopsis cannot be run, and a server never ends.
	notRunnable = regexp.MustCompile(`\[|\b(FILE|TEXT)\b|stemma serve`)
	trains      = regexp.MustCompile(`--train \S+`)
	conlluFile  = regexp.MustCompile(`[\w/-]*(train|dev|test|domain)\.conllu`)
)

// standIns writes the sample under the names of the treebanks and texts that a page's examples read.
func standIns(t *testing.T, folder, page string) {
	const text = "The teacher painted a small boat. He sleeps in the kitchen.\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(text))
	check(t, err)
	check(t, zipper.Close())
	files := map[string]string{"text.txt": text, "corpus.txt.gz": zipped.String()}
	for _, name := range conlluFile.FindAllString(page, -1) {
		files[name] = read(t, "../data/sample/test.conllu")
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), fs.ModePerm))
		check(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func TestExamplesRun(t *testing.T) {
	shell, programs := testenv.Program(t, "sh"), t.TempDir()
	if output, err := exec.Command("go", "build", "-o", programs, "../cmd/stemma").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Setenv("PATH", programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	ran := 0
	for _, path := range pages(t) {
		page, folder := read(t, path), t.TempDir()
		standIns(t, folder, page)
		for _, block := range example.FindAllStringSubmatch(page, -1) {
			var printed, said bytes.Buffer
			for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
				if line = goRun.ReplaceAllString(line, "stemma "); !callsStemma.MatchString(line) || notRunnable.MatchString(line) {
					continue
				}
				command := exec.Command(shell, "-c", trains.ReplaceAllString(line, "$0 --epochs 1"))
				command.Dir, command.Stdout, command.Stderr = folder, &printed, &said
				if err := command.Run(); err != nil {
					t.Fatalf("%s: %s%v\n%s", path, line, err, &said)
				}
				ran++
			}
			if shown := block[2]; shown != "" && strings.TrimSpace(printed.String()) != strings.TrimSpace(shown) {
				t.Errorf("%s: %sprints\n%s", path, block[1], &printed)
			}
		}
	}
	if ran < 15 {
		t.Errorf("only %d examples were found", ran)
	}
}
