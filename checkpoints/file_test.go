package checkpoints

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

type testSpec struct {
	Names []string `msgpack:"names"`
	Width int      `msgpack:"width"`
}

func testFile() *File[testSpec] {
	values := []float32{1, -2, 0.5, 0, 0, 0}
	return &File[testSpec]{
		Header: Header{Format: Version, Parser: "biaffine", Labels: []string{"root", "obj"}, DevScores: []Score{{"LAS", 80.5}}},
		Spec:   testSpec{[]string{"a", "b"}, 3},
		Tensors: []Tensor{
			NewTensor("exact", 3, Float32, values), NewTensor("fine", 3, Int16, values), NewTensor("coarse", 3, Int8, values),
		},
	}
}

func encode(t *testing.T, file *File[testSpec]) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := file.Write(&content); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestDecodeReturnsWhatWasWritten(t *testing.T) {
	want := testFile()
	want.Tensors[0].Scales = []byte{}
	got, err := Decode[testSpec](encode(t, want))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestRowsAreRoundedToTheirOwnScale(t *testing.T) {
	tensor := testFile().Tensors[2]
	data, scale := tensor.Row(0)
	if want := []byte{64, 256 - 127, 32}; !bytes.Equal(data, want) || math.Abs(float64(scale)-2.0/127) > 1e-9 {
		t.Errorf("got %v × %g, want %v × 2/127", data, scale, want)
	}
	if data, scale := tensor.Row(1); !bytes.Equal(data, []byte{0, 0, 0}) || scale != 0 {
		t.Errorf("a row of zeros is %v × %g", data, scale)
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	content := encode(t, testFile())
	for i := 1; i < len(content); i++ {
		if _, err := Decode[testSpec](content[:i]); !errors.Is(err, ErrCorrupt) {
			t.Fatalf("cut at %d: %v", i, err)
		}
		changed, want := bytes.Clone(content), ErrCorrupt
		if changed[i] ^= 2; i < len(magic) {
			want = ErrForeign
		}
		if _, err := Decode[testSpec](changed); !errors.Is(err, want) {
			t.Fatalf("byte %d changed: %v", i, err)
		}
	}
}

func TestNewerAndForeignFilesAreToldApart(t *testing.T) {
	newer, err := encodeStart(&Header{}, Version+1)
	if err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]error{string(newer): ErrNewer, "": ErrForeign, "# text = no model": ErrForeign} {
		if _, err := ReadAll(strings.NewReader(content), 0); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", content, err, want)
		}
	}
}

func TestReadHeaderLeavesTheTensorsUnread(t *testing.T) {
	file := testFile()
	file.Tensors = []Tensor{NewTensor("large", 1024, Float32, make([]float32, 1<<20))}
	source := bytes.NewReader(encode(t, file))
	header, err := ReadHeader(source)
	if rest, _ := io.ReadAll(source); err != nil || !reflect.DeepEqual(header, file.Header) || len(rest) < 3<<20 {
		t.Errorf("got %+v, %v, with %d bytes unread", header, err, len(rest))
	}
}

func TestClaimedLengthsAllocateNothing(t *testing.T) {
	const spec = "\x80"
	for name, body := range map[string]string{
		"list":    "\x81\xa5names\xdd\x7f\xff\xff\xff",
		"string":  "\x81\xa5names\x91\xdb\x7f\xff\xff\xff",
		"nesting": "\x81\xa1x" + strings.Repeat("\x91", 100_000) + "\xc0\x90",
		"tensors": spec + "\xdd\x7f\xff\xff\xff",
		"shape":   spec + "\x91\x96\xa1t\xce\x40\x00\x00\x00\xce\x40\x00\x00\x00\xa7float32\xc0\xc4\x00",
	} {
		content, err := encodeStart(&Header{}, Version)
		if err != nil {
			t.Fatal(err)
		}
		content = append(content, body...)
		content = binary.BigEndian.AppendUint32(append(content, 0xce), crc32.Checksum(content, castagnoli))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = Decode[testSpec](content)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrCorrupt) || allocated > 1<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, allocated)
		}
	}
}
