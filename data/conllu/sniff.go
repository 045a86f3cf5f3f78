package conllu

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestSniffedRow is how much of a first row Sniff looks at before it takes it for prose.
const longestSniffedRow = 1024

// Sniff reports whether decoded text that begins with start is CoNLL-U: whether its first row
// after the comments is an ID followed by CoNLL-like columns, even broken ones.
// While decided is false more input could change the answer; if there is no more, the answer stands.
func Sniff(start []byte) (isCoNLLU, decided bool) {
	for {
		line, whole := start, false
		if end := bytes.IndexAny(start, "\r\n"); end >= 0 {
			line, start, whole = start[:end], start[end+1:], true
		}
		if !whole && !utf8.FullRune(line) {
			return false, false
		}
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		// A spreadsheet may have put a comment or an ID in quotation marks.
		unquoted := bytes.TrimPrefix(line, []byte(`"`))
		switch {
		case IsBlank(line), bytes.HasPrefix(unquoted, []byte("#")), len(unquoted) == 0 && !whole:
			if !whole {
				return false, false
			}
		case len(unquoted) == 0 || unquoted[0] < '0' || unquoted[0] > '9':
			return false, true
		default:
			row := string(line[:min(len(line), longestSniffedRow)])
			whole = whole || len(line) > longestSniffedRow
			isCoNLLU = looksLikeRow(row)
			return isCoNLLU, whole || isCoNLLU && strings.Count(row, "\t") >= 3
		}
	}
}

func looksLikeRow(line string) bool {
	id, _, _ := strings.Cut(line, "\t")
	if tabs := strings.Count(line, "\t"); tabs >= 3 {
		// Prose in a numbered table has fewer columns. The gaps tell a row whose ID became a date.
		_, ok := parseID(strings.Trim(id, `" `))
		return ok || strings.Contains(line, "\t_\t_\t")
	}
	// With another separator in place of tabs, it takes the shape of a whole row to tell it from prose.
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"", r) })
	if len(cells) <= deprelColumn || !slices.Contains(cells, Gap) {
		return false
	}
	_, isID := parseID(cells[idColumn])
	_, isHead := parseNumber(cells[headColumn])
	return isID && (isHead || cells[headColumn] == Gap)
}
