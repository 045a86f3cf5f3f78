package stemma

import (
	"bufio"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// A Part is a stretch of a file that can be the [Source] of a stream of its own. It runs to the start of the next.
type Part struct {
	// Start is the number of bytes before it.
	Start     int64
	FirstLine int
	// Format is that of the whole file, or "" if the file is not text.
	Format string
}

// Divide reads a whole file, and divides it at the first paragraph, sentence or record that starts after each multiple
// of size bytes. The parts, streamed one by one, give the sentences and the faults that the whole would.
// A UTF-16 file is one part. A fault that ends the reading is left in the last part, for the stream to report.
func (s Source) Divide(size int64) ([]Part, error) {
	if s.Reader == nil || s.FirstLine > 1 || size < 1 {
		return nil, errors.New("dividing takes the Reader of a whole file, and a size of at least one byte")
	}
	file := bufio.NewReaderSize(s.Reader, 64<<10)
	signature, err := file.Peek(utf8.UTFMax)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, textio.ReadFailure(s.Name, 1, err)
	}
	shift, divisible := textio.Shift(string(signature))
	s.Reader = file
	err = s.detect()
	parts, isFirst := []Part{{FirstLine: 1, Format: s.Format}}, true
	if err == nil && divisible {
		err = s.findStarts(func(offset int64, line int) {
			if offset += int64(shift); !isFirst && offset/size > parts[len(parts)-1].Start/size {
				parts = append(parts, Part{offset, line, s.Format})
			}
			isFirst = false
		})
	}
	if _, isFault := errors.AsType[*textio.Error](err); isFault || errors.Is(err, io.EOF) {
		err = nil
	}
	return parts, err
}

// findStarts tells of each place where reading can begin afresh, until an error or io.EOF.
func (s *Source) findStarts(found func(offset int64, line int)) error {
	if s.Format == CoNLLU || s.Format == JSONLines {
		return s.findRowStarts(found)
	}
	for reader := s.passages(nil); ; {
		passage, err := reader.Next()
		if passage.Text == "" {
			return err
		}
		if !passage.Continues {
			found(reader.End()-int64(len(passage.Text)), passage.Line)
		}
	}
}

func (s *Source) findRowStarts(found func(offset int64, line int)) error {
	lines := textio.NewLines(s.Reader, s.Name)
	for followsBlank := true; ; {
		line, err := lines.NextUnchecked()
		switch {
		case lines.InLongLine():
			lines.SkipLongLine()
			followsBlank = false
		case err != nil:
			return err
		case conllu.IsBlank(line):
			followsBlank = true
		case followsBlank || s.Format == JSONLines:
			found(lines.Offset(), lines.Number())
			followsBlank = false
		}
	}
}
