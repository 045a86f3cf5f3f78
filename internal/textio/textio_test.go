package textio

import (
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func readLines(r io.Reader) ([]string, error) {
	var all []string
	for lines := NewLines(r, "f"); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all = append(all, string(line))
	}
}

func TestDecode(t *testing.T) {
	text := strings.Repeat("é😀\ufffd\r\n", 2000)
	for input, want := range map[string]string{
		"": "", "a": "a", "\xef": "\xef", "caf\xe9": "caf\xe9", "\ufeffcaf\xe9": "caf\xe9", "a\x00bc": "a\x00bc", "\xff\xfe": "",
		text: text, "\ufeff" + text: text,
		inUTF16(binary.LittleEndian, "\ufeff"+text): text, inUTF16(binary.BigEndian, "\ufeff"+text): text,
	} {
		for _, r := range []io.Reader{
			strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input)),
			iotest.DataErrReader(strings.NewReader(input)), io.MultiReader(Decode(strings.NewReader(input))),
		} {
			if got, err := io.ReadAll(Decode(r)); string(got) != want || err != nil {
				t.Errorf("%.20q through %T gives %.20q, %v", input, r, got, err)
			}
		}
	}
}

func TestUnreadableInput(t *testing.T) {
	marked := inUTF16(binary.LittleEndian, "\ufeffa\nb")
	for input, want := range map[string]string{
		"a\ncaf\xe9\n":                              "f:2: invalid UTF-8 (byte 0xE9)",
		marked + "\x3d\xd8c\x00":                    "f:2: invalid UTF-16",
		marked + "\x3d\xd8":                         "f:2: invalid UTF-16",
		marked + "c":                                "f:2: invalid UTF-16",
		inUTF16(binary.LittleEndian, "# a"):         "without a byte-order mark",
		inUTF16(binary.BigEndian, "# a"):            "without a byte-order mark",
		"\xff\xfe\x00\x00a\x00\x00\x00":             "UTF-32",
		"\x00\x00\x00a":                             "UTF-32",
		"\x1f\x8b\x08\x00":                          "gzip",
		"PK\x03\x04":                                "zip archive",
		"a\n" + strings.Repeat("x", MaxLineBytes+1): "f:2: the line is longer than the limit of 16 MiB",
	} {
		_, err := readLines(strings.NewReader(input))
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %s", input, err, want)
		}
	}
	lines, err := readLines(io.MultiReader(strings.NewReader("whole\nhal"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if len(lines) != 1 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failed read gives %q, %v", lines, err)
	}
}

func TestLinesAgainstRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r", "\r\n", "a", "é", "\n\ufeff"}
	ending := regexp.MustCompile("(\r\r\n|\r\n|\r|\n)\ufeff?")
	for trial := range 300 {
		input := "x"
		if trial%100 == 0 {
			input = strings.Repeat("x", 70000)
		}
		for range random.IntN(30) {
			input += pieces[random.IntN(len(pieces))]
		}
		input += "z"
		want := ending.Split(input, -1)
		for _, r := range []io.Reader{strings.NewReader(input + "\r\n"), iotest.OneByteReader(strings.NewReader(input))} {
			if got, err := readLines(r); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q gives %q, %v", input, got, err)
			}
		}
	}
}

func TestLongestLine(t *testing.T) {
	lines, err := readLines(strings.NewReader(strings.Repeat("x", MaxLineBytes) + "\r\ny"))
	if err != nil || len(lines) != 2 || len(lines[0]) != MaxLineBytes {
		t.Errorf("%d lines, %v", len(lines), err)
	}
}

type waitingReader struct{ t *testing.T }

func (r waitingReader) Read([]byte) (int, error) {
	r.t.Error("waited for input past the line")
	return 0, io.EOF
}

func TestLinesDoNotWait(t *testing.T) {
	for _, input := range []string{"\n", "a\n", "a\r", "\ufeffa\n", inUTF16(binary.LittleEndian, "\ufeffa\n")} {
		line, err := NewLines(io.MultiReader(strings.NewReader(input), waitingReader{t}), "f").Next()
		if err != nil || len(line) > 1 {
			t.Errorf("%q gives %q, %v", input, line, err)
		}
	}
}

func TestMessages(t *testing.T) {
	for _, test := range [][2]string{
		{Errorf("f", 3, "bad %s", "\x1b[2J").Error(), `f:3: bad \x1b[2J`},
		{Errorf("f\n", 0, "empty").Error(), `f\n: empty`},
		{Errorf("f", 1, "%s", strings.Repeat("é", 999)).Cause, strings.Repeat("é", 150) + "…"},
		{Quote("a\t" + strings.Repeat("b", 99)), `"a\t` + strings.Repeat("b", 38) + `…"`},
		{Printable("\u202ea\u009b\xff\x7f"), `\u202ea\u009b\xff\x7f`},
		{Printable("שלום \"👩\u200d🔬\" \\"), "שלום \"👩\u200d🔬\" \\"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
