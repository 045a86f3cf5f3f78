package cli

import "testing"

func TestCheckCounts(t *testing.T) {
	got := invoke(t, 0, crossing+block("1 a 0 root", "2 b _ _")+block("1 a _ _"), "check", "-").stdout
	want := `stdin: 0 faults, 3 sentences, 6 words, 3 labels
  non-projective: 1 of 2 trees (50.0%)
  without a head: 2 words
  labels: amod obj root
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCheckListsEveryFault(t *testing.T) {
	bad := block("1 a x det", "2 b 0 root", "3 c 9 obj") + crossing + block("1 a 0 root", "2 b 0 root")
	got := invoke(t, 1, bad, "check", "missing", "-", fileWith(t, "empty", ""), fileWith(t, "comments", "# only\n"))
	wantParts(t, got.stdout, "missing: ", `stdin:1: HEAD "x"`, "stdin:3: HEAD 9", "stdin:10: two roots",
		"stdin: 3 faults, 1 sentence, 3 words", "not counted: 2 sentences",
		"empty: the file has no sentences", "comments:1: comments with no word lines")
	wantParts(t, got.stderr, "found 7 faults")
}

func TestCheckSharedCases(t *testing.T) {
	for folder, code := range map[string]int{"accept": 0, "refuse": 1} {
		for _, path := range sharedFiles(t, "inputs/"+folder, "*") {
			invoke(t, code, "", "check", path)
		}
	}
}
