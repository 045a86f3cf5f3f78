package stemma

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/stemma/stemma"

// floors is the picture in docs/architecture.md.
var floors = []string{
	"tree mst checkpoints checkpoints/english internal/kernel internal/edit internal/files internal/parallel internal/textio",
	"data/conllu transition nn",
	"data eval internal/draw",
	"embed trainer",
	"internal/parsing internal/tagger internal/tokenizer",
	"biaffine chenmanning internal/linear",
	".",
	"internal/report internal/server",
	"internal/cli",
	"cmd/stemma cmd/train cmd/infer",
}

func floorOf(importPath string) int {
	name := strings.TrimPrefix(strings.Replace(importPath, module, ".", 1), "./")
	return slices.IndexFunc(floors, func(floor string) bool { return slices.Contains(strings.Fields(floor), name) })
}

func TestPackagesImportOnlyFromLowerFloors(t *testing.T) {
	onlyImporter := map[string]string{"gorgonia.org/": module + "/nn", "github.com/vmihailenco/msgpack/": module + "/checkpoints"}
	listing := must(exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...").Output())
	for line := range strings.Lines(string(listing)) {
		importer, imports, _ := strings.Cut(line, " ")
		if !strings.HasPrefix(importer, module) {
			continue
		}
		if floorOf(importer) < 0 {
			t.Errorf("%s has no floor", importer)
		}
		for imported := range strings.FieldsSeq(imports) {
			if strings.HasPrefix(imported, module) && floorOf(imported) >= floorOf(importer) {
				t.Errorf("%s imports %s, which is not on a lower floor", importer, imported)
			}
			for library, allowed := range onlyImporter {
				if strings.HasPrefix(imported, library) && importer != allowed {
					t.Errorf("%s imports %s, which only %s may", importer, imported, allowed)
				}
			}
		}
	}
}
