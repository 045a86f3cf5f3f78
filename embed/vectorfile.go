package embed

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/textio"
)

// vectorDeviation is the standard deviation that vectors are scaled to. Published tables differ tenfold in theirs.
const vectorDeviation = 0.5

// ReadVectors streams a word2vec, fastText or GloVe text file. It keeps the first
// maxRows rows and those that the forms would look up, and of a repeated word the first row.
func ReadVectors(ctx context.Context, r io.Reader, name string, maxRows int, forms data.Counts) (*VectorSpec, checkpoints.Tensor, error) {
	v := vectorReader{name: name, lines: textio.NewLines(r, name), maxRows: maxRows, wanted: map[string]bool{}}
	v.table = checkpoints.Tensor{Name: vectorsTensor, Element: checkpoints.Int8}
	for form := range forms {
		form = canonical(form)
		v.wanted[form], v.wanted[strings.ToLower(form)] = true, true
	}
	for {
		line, err := v.lines.NextUnchecked()
		if errors.Is(err, io.EOF) {
			break
		} else if err == nil {
			err = errors.Join(ctx.Err(), v.readLine(bytes.TrimRight(line, " \t")))
		}
		if err != nil {
			return nil, checkpoints.Tensor{}, err
		}
	}
	if v.table.Rows == 0 {
		return nil, checkpoints.Tensor{}, textio.Errorf(name, 0, "the file has no vectors to keep")
	}
	v.normalize()
	return &v.spec, v.table, nil
}

type vectorReader struct {
	name    string
	lines   *textio.Lines
	maxRows int
	wanted  map[string]bool

	spec    VectorSpec
	table   checkpoints.Tensor
	rows    int
	squares float64
	values  []float32
}

func (v *vectorReader) fault(format string, text []byte) error {
	return textio.Errorf(v.name, v.lines.Number(), format, textio.Quote(string(text)))
}

// cutLast splits off the last field. Only spaces and tabs separate fields: a word may hold U+00A0.
func cutLast(line []byte) (rest, field []byte) {
	start := len(line)
	for start > 0 && line[start-1] != ' ' && line[start-1] != '\t' {
		start--
	}
	end := start
	for end > 0 && (line[end-1] == ' ' || line[end-1] == '\t') {
		end--
	}
	return line[:end], line[start:]
}

func isNumber(field []byte) bool {
	_, err := strconv.ParseFloat(string(field), 32)
	return !errors.Is(err, strconv.ErrSyntax)
}

// headerWidth returns the width that a line of two whole numbers announces.
func headerWidth(line []byte) (int, bool) {
	rest, field := cutLast(line)
	_, rowsErr := strconv.ParseUint(string(bytes.TrimSpace(rest)), 10, 64)
	width, widthErr := strconv.ParseUint(string(field), 10, 31)
	return int(width), rowsErr == nil && widthErr == nil
}

func (v *vectorReader) readLine(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	// Files joined by cat have a header in the middle too.
	if width, ok := headerWidth(line); ok && (v.spec.Width == 0 || v.spec.Width == width && width > 1) {
		return v.setWidth(width, line)
	}
	if v.spec.Width == 0 {
		width := 0
		for rest, field := cutLast(line); len(rest) > 0 && isNumber(field); rest, field = cutLast(rest) {
			width++
		}
		if err := v.setWidth(width, line); err != nil {
			return err
		}
	}
	return v.readRow(line)
}

func (v *vectorReader) setWidth(width int, line []byte) error {
	if width < 1 || width > MaxWidth {
		return v.fault("expected a word and 1 to "+strconv.Itoa(MaxWidth)+" numbers, with decimal points and separated by spaces, in %s", line)
	}
	v.spec.Width, v.table.Cols, v.values = width, width, make([]float32, width)
	return nil
}

func (v *vectorReader) readRow(line []byte) error {
	expected := strconv.Itoa(v.spec.Width)
	word := line
	for i := v.spec.Width - 1; i >= 0; i-- {
		var field []byte
		word, field = cutLast(word)
		value, ok := parseDecimal(field)
		switch {
		case len(word) == 0 && (i > 0 || line[0] != ' '):
			return v.fault("the row %s has fewer than "+expected+" numbers", line)
		case !ok && !utf8.Valid(line):
			return v.fault("%s is not text; vectors in a binary format must be saved as text first", field)
		case !ok:
			return v.fault("%s is not a finite number, and a row has "+expected, field)
		}
		v.values[i] = value
	}
	// A word may hold spaces, as ". . ." and "Boeing 747" do, but one that ends in a fraction is a row too long.
	if rest, last := cutLast(word); len(rest) > 0 && isNumber(last) && (bytes.ContainsRune(last, '.') || !bytes.ContainsRune(line, '.')) {
		return v.fault("the row %s has more than "+expected+" numbers", line)
	}
	v.rows++
	// word2vec cuts long words in the middle of a character; no text can look such a word up.
	if !utf8.Valid(word) || len(word) == 0 {
		return nil
	}
	if form := canonical(string(word)); (v.rows <= v.maxRows || v.wanted[form]) && v.spec.Words.ID(form) == data.Unknown {
		v.spec.Words.Add(form)
		v.table.AppendRow(v.values)
		for _, value := range v.values {
			v.squares += float64(value) * float64(value)
		}
	}
	return nil
}

func parseDecimal(field []byte) (float32, bool) {
	value, err := strconv.ParseFloat(string(field), 32)
	return float32(value), err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func (v *vectorReader) normalize() {
	if v.squares == 0 {
		return
	}
	factor := vectorDeviation / math.Sqrt(v.squares/float64(v.table.Rows*v.table.Cols))
	for i := range v.table.Rows {
		_, scale := v.table.Row(i)
		binary.LittleEndian.PutUint32(v.table.Scales[4*i:], math.Float32bits(float32(float64(scale)*factor)))
	}
}
