package stemma

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stemma/stemma/internal/textio"
)

// streamParts returns the sentences and faults of the parts of an input.
func streamParts(t *testing.T, input string, parts []Part) (output string, faults []string) {
	var ids Numbering
	for i, part := range parts {
		end := int64(len(input))
		if i+1 < len(parts) {
			end = parts[i+1].Start
		}
		source := Source{Format: part.Format, FirstLine: part.FirstLine, IDs: &ids, Skip: func(fault error) { faults = append(faults, fault.Error()) }}
		output += format(must(stream(t, sampleParser(t, Biaffine), source, input[part.Start:end])))
	}
	return output, faults
}

func TestPartsGiveWhatTheWholeDoes(t *testing.T) {
	row := strings.TrimSpace(rows("1 Hi"))
	prose := []string{"Él comió 寿司.", "  It rains", "bad \xff byte", "\xff\xfe is no mark", "PK\x03\x04 is no archive", row}
	lines := map[string][]string{
		Text:      prose,
		Lines:     prose,
		CoNLLU:    {row, row, strings.TrimSpace(rows("2 é")), "# note", "\xff\xfe broken", "\ufeff" + row},
		JSONLines: {`{"id": "é", "text": "One. Two\n\nthree"}`, "\ufeff" + `{"text": "寿司"}`, "{", "\xff\xfe"},
	}
	blanks := []string{"", "", " \t", "\ufeff", "\u00a0", "\f"}
	endings := []string{"\n", "\n", "\r\n", "\r", "\r\r\n"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	for _, kind := range []string{Text, Lines, CoNLLU, JSONLines} {
		for _, mark := range []string{"", "\ufeff", "\ufeff\ufeff", "\n\n"} {
			input := mark + lines[kind][0] + "\n"
			for range 80 {
				input += pick([]string{pick(lines[kind]), pick(blanks)}) + pick(endings)
			}
			want, wantFaults := streamParts(t, input, []Part{{Format: kind}})
			given := kind
			if kind == Text || kind == CoNLLU {
				given = ""
			}
			for _, size := range []int64{1, 53} {
				parts := must(Source{Reader: iotest.OneByteReader(strings.NewReader(input)), Format: given}.Divide(size))
				got, faults := streamParts(t, input, parts)
				if len(parts) < 4 || got != want || !slices.Equal(faults, wantFaults) {
					t.Fatalf("%s in parts %v of %q:\ngot %s%q\nwant %s%q", kind, parts, input, got, faults, want, wantFaults)
				}
			}
		}
	}
}

func TestDivide(t *testing.T) {
	long := strings.Repeat("word\r\n", 10000)
	for name, c := range map[string]struct {
		input string
		want  []Part
	}{
		"empty":           {"", []Part{{0, 1, Text}}},
		"after multiples": {"a\n\nb\n\nc\n\ndd\n\ne\n\n\n\n\n", []Part{{0, 1, Text}, {6, 5, Text}, {13, 9, Text}}},
		"long paragraph":  {long + "\r\nend", []Part{{0, 1, Text}, {60002, 10002, Text}}},
		"UTF-16":          {"\xff\xfea\x00b\x00c\x00d\x00e\x00\n\x00\n\x00f\x00", []Part{{0, 1, Text}}},
		"not text":        {"PK\x03\x04\n\nabc\n\ndef", []Part{{0, 1, ""}}},
	} {
		if got := must(Source{Reader: strings.NewReader(c.input)}.Divide(5)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	_, err := Source{Reader: iotest.TimeoutReader(strings.NewReader(long)), Name: "in"}.Divide(5)
	expectError(t, err, "timeout")
}

func TestRecordOverTheLimitIsSkipped(t *testing.T) {
	input := `{"text": "One"}` + "\n" + strings.Repeat("x", 2*textio.MaxLineBytes+9) + "\r\n{\n" + `{"text": "Two"}`
	parts := must(Source{Reader: strings.NewReader(input), Format: JSONLines}.Divide(100))
	if len(parts) != 2 || parts[1].FirstLine != 3 {
		t.Fatalf("got parts %v", parts)
	}
	output, faults := streamParts(t, input, parts[:1])
	if strings.Count(output, "# newdoc") != 2 || len(faults) != 2 || !strings.HasPrefix(faults[0], "in:2: the line is longer") || !strings.HasPrefix(faults[1], "in:3: ") {
		t.Errorf("got %s%q", output, faults)
	}
}
