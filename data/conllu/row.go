package conllu

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stemma/stemma/internal/textio"
)

const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	featsColumn
	headColumn
	deprelColumn
	depsColumn
	miscColumn
)

var columnNames = row{"ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"}

// allGaps is the columns from LEMMA to DEPS of an ordinary range.
const allGaps = "_\t_\t_\t_\t_\t_\t_"

// A row is the cells of a line that is not a comment.
type row [10]string

// split fills the row from a line, and returns the number of columns that the line has.
func (r *row) split(line string) int {
	count, start := 0, 0
	for i := range len(line) {
		if line[i] == '\t' {
			if count < len(r) {
				r[count] = line[start:i]
			}
			count, start = count+1, i+1
		}
	}
	if count < len(r) {
		r[count] = line[start:]
	}
	return count + 1
}

func (r *row) word(head, line int) Word {
	return Word{
		Form: r[formColumn], Lemma: r[lemmaColumn], UPOS: r[uposColumn], XPOS: r[xposColumn], Feats: r[featsColumn],
		Head: head, Deprel: cmp.Or(r[deprelColumn], Gap), Deps: r[depsColumn], Misc: r[miscColumn], Line: line,
	}
}

// A rowID is "first" for a word, "first-second" for a range or "first.second" for an empty node.
type rowID struct {
	first, second int
	separator     byte
}

func parseID(cell string) (rowID, bool) {
	if first, ok := parseNumber(cell); ok {
		return rowID{first: first}, true
	}
	at := strings.IndexAny(cell, "-.")
	if at < 0 {
		return rowID{}, false
	}
	first, firstOK := parseNumber(cell[:at])
	second, secondOK := parseNumber(cell[at+1:])
	return rowID{first, second, cell[at]}, firstOK && secondOK
}

// parseNumber accepts only the spelling that Append writes: no sign and no leading zero.
func parseNumber(cell string) (int, bool) {
	if cell == "" || len(cell) > 9 || cell[0] == '0' && len(cell) > 1 {
		return 0, false
	}
	number := 0
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		number = 10*number + int(digit)
	}
	return number, true
}

const (
	quotingAdvice   = "if a spreadsheet saved the file, save it again without quoting"
	blankLineAdvice = "does a stray blank line cut the sentence in two?"
	joinedAdvice    = "were files joined, the first without a final line break?"
)

func wrongColumnCount(line string, count int) string {
	cause := fmt.Sprintf("%d columns, 10 expected", count)
	if count == 1 {
		cause = "1 column, 10 expected"
	}
	switch {
	case count == 19:
		return cause + "; " + joinedAdvice
	case count > 10:
		return cause
	case line == "" || !strings.ContainsRune(`0123456789"`, rune(line[0])):
		return cause + "; " + textio.Quote(line) + " is neither a word line nor a comment"
	case count == 1 && strings.Count(line, ";") >= 9:
		return cause + "; semicolons were used in place of tabs"
	case count == 1 && strings.Count(line, ",") >= 9:
		return cause + "; commas were used in place of tabs"
	case count+strings.Count(line, " ") >= 10:
		return cause + "; spaces were used in place of tabs"
	}
	return cause
}

func wrongID(cell string) string {
	cause := "ID " + textio.Quote(cell) + " is not a number, a range such as 2-3 or an empty node such as 2.1"
	switch {
	case strings.HasPrefix(cell, `"`):
		return cause + "; " + quotingAdvice
	case strings.ContainsAny(cell, "0123456789") && strings.ContainsAny(cell, "-/."):
		return cause + "; a spreadsheet may have turned it into a date"
	}
	return cause
}

func wrongHead(cell string) string {
	if _, ok := parseNumber(strings.TrimPrefix(cell, "-")); ok {
		return "HEAD " + cell + " is not 0 or a word ID"
	}
	if strings.ContainsAny(cell, "0123456789") {
		return "HEAD " + textio.Quote(cell) + " is not 0 or a word ID"
	}
	return "HEAD " + textio.Quote(cell) + " is not a number"
}

// looksQuoted reports whether a cell is what a spreadsheet makes of one with a comma or a quotation mark.
func looksQuoted(cell string) bool {
	if len(cell) < 3 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return false
	}
	inner := cell[1 : len(cell)-1]
	return strings.ContainsAny(inner, `",;`) && strings.Count(inner, `"`) == 2*strings.Count(inner, `""`)
}

// endsInComment reports whether the comment that opens a file has run into a row's MISC.
func endsInComment(line string) bool {
	_, comment, found := strings.Cut(line[strings.LastIndexByte(line, '\t')+1:], "# ")
	if !found {
		return false
	}
	key, _, _ := strings.Cut(comment, " ")
	switch key {
	case "sent_id", "text", "newdoc", "newpar", "generator", "global.columns", "global.Entity":
		return true
	}
	return false
}
