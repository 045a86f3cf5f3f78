// Package textio turns bytes into numbered lines of UTF-8, and says where in a file a fault lies.
package textio

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a fault in an input file. Line is 0 for a fault of the whole file.
type Error struct {
	File  string
	Line  int
	Cause string
}

// Error returns "file:line: cause", safe to print on a terminal.
func (e *Error) Error() string {
	switch {
	case e.Line > 0:
		return Printable(fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause))
	case e.File != "":
		return Printable(e.File + ": " + e.Cause)
	}
	return Printable(e.Cause)
}

// maxArgumentBytes leaves room for a path or a sentence of advice, but not for a runaway line.
const maxArgumentBytes = 300

// Errorf returns an Error with a formatted cause. Long string arguments are shortened.
func Errorf(file string, line int, format string, args ...any) *Error {
	short := make([]any, len(args))
	for i, arg := range args {
		switch text := arg.(type) {
		case string:
			short[i] = shorten(text, maxArgumentBytes)
		case []byte:
			short[i] = shorten(string(text), maxArgumentBytes)
		default:
			short[i] = arg
		}
	}
	return &Error{File: file, Line: line, Cause: Printable(fmt.Sprintf(format, short...))}
}

// Quote returns the start of a user's text, quoted and escaped for a message.
func Quote(s string) string {
	return strconv.Quote(shorten(s, 40))
}

func shorten(s string, limit int) string {
	for i := range s {
		if i >= limit {
			return s[:i] + "…"
		}
	}
	return s
}

// Printable escapes what a terminal would obey rather than show: control characters,
// line separators, bidirectional overrides and bytes that are not UTF-8.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steersTerminal) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		text := s[:size]
		if steersTerminal(r) || r == utf8.RuneError && size == 1 {
			text = strings.Trim(strconv.Quote(text), `"`)
		}
		out.WriteString(text)
		s = s[size:]
	}
	return out.String()
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// CheckUTF8 returns the fault in a line that is not UTF-8, or nil.
func CheckUTF8(file string, line int, text string) *Error {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return Errorf(file, line, "invalid UTF-8 (byte 0x%02X); save the file as UTF-8", text[i])
		}
	}
	return nil
}
