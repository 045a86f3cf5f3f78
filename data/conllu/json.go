package conllu

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// AppendJSON appends the sentence as a JSON object on one line, with its line break.
// A gap is null, except in FORM. An Unreadable sentence is {"unreadable": text}.
func (s *Sentence) AppendJSON(dst []byte) []byte {
	if s.Unreadable != "" {
		return append(appendString(append(dst, `{"unreadable":`...), s.Unreadable), "}\n"...)
	}
	if id, ok := s.Comment("sent_id"); ok {
		dst = appendString(append(dst, `{"sent_id":`...), id)
	} else {
		dst = append(dst, `{"sent_id":null`...)
	}
	dst = appendString(append(dst, `,"text":`...), s.Text())
	dst = append(dst, `,"comments":[`...)
	for _, comment := range s.Comments {
		dst = appendString(appendComma(dst), comment)
	}
	dst = append(dst, `],"words":[`...)
	for token := range s.Tokens() {
		for id := token.First; id <= token.Last; id++ {
			dst = s.Words[id-1].appendJSON(appendComma(dst), id, token.Misc)
		}
	}
	dst = append(dst, `],"multiword_tokens":[`...)
	for _, token := range s.Ranges {
		dst = appendNumber(append(appendComma(dst), `{"first":`...), token.First)
		dst = appendNumber(append(dst, `,"last":`...), token.Last)
		dst = appendString(append(dst, `,"form":`...), token.Form)
		dst = appendField(dst, `,"misc":`, token.Misc)
		dst = append(appendOffsets(dst, token.Misc), '}')
	}
	dst = append(dst, `],"empty_nodes":[`...)
	for _, node := range s.EmptyNodes {
		dst = node.appendJSON(appendComma(dst))
	}
	return append(dst, "]}\n"...)
}

func (w *Word) appendJSON(dst []byte, id int, tokenMisc string) []byte {
	dst = appendNumber(append(dst, `{"id":`...), id)
	dst = w.appendFields(dst)
	dst = appendOffsets(dst, tokenMisc)
	dst = appendProbability(dst, `,"head_prob":`, w.Misc, "HeadProb")
	dst = appendProbability(dst, `,"label_prob":`, w.Misc, "LabelProb")
	return append(dst, '}')
}

func (n EmptyNode) appendJSON(dst []byte) []byte {
	var cells row
	cells.split(n.Row)
	word := cells.word(NoHead, 0)
	dst = appendString(append(dst, `{"id":`...), cells[idColumn])
	return append(word.appendFields(dst), '}')
}

func (w *Word) appendFields(dst []byte) []byte {
	dst = appendString(append(dst, `,"form":`...), w.Form)
	dst = appendField(dst, `,"lemma":`, w.Lemma)
	dst = appendField(dst, `,"upos":`, w.UPOS)
	dst = appendField(dst, `,"xpos":`, w.XPOS)
	dst = appendField(dst, `,"feats":`, w.Feats)
	if w.Head < 0 {
		dst = append(dst, `,"head":null`...)
	} else {
		dst = appendNumber(append(dst, `,"head":`...), w.Head)
	}
	dst = appendField(dst, `,"deprel":`, w.Deprel)
	dst = appendField(dst, `,"deps":`, w.Deps)
	return appendField(dst, `,"misc":`, w.Misc)
}

// appendComma separates an item of an array from the one before, if there is one.
func appendComma(dst []byte) []byte {
	if dst[len(dst)-1] == '[' {
		return dst
	}
	return append(dst, ',')
}

func appendField(dst []byte, key, column string) []byte {
	dst = append(dst, key...)
	if isGap(column) {
		return append(dst, "null"...)
	}
	return appendString(dst, column)
}

func appendOffsets(dst []byte, misc string) []byte {
	offsets, ok := MiscValue(misc, "TokenRange")
	if !ok {
		return dst
	}
	start, end, _ := strings.Cut(offsets, ":")
	first, startErr := strconv.ParseUint(start, 10, 64)
	last, endErr := strconv.ParseUint(end, 10, 64)
	if startErr != nil || endErr != nil {
		return dst
	}
	dst = strconv.AppendUint(append(dst, `,"start":`...), first, 10)
	return strconv.AppendUint(append(dst, `,"end":`...), last, 10)
}

func appendProbability(dst []byte, key, misc, item string) []byte {
	text, ok := MiscValue(misc, item)
	if !ok {
		return dst
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return dst
	}
	return strconv.AppendFloat(append(dst, key...), value, 'g', -1, 64)
}

// appendString appends a JSON string, without the allocation of json.Marshal. Besides what
// JSON demands, it escapes what would end a script element or a line, or steer a terminal.
func appendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for i, r := range text {
		plain := r >= ' ' && r < 0x7f && r != '"' && r != '\\' && r != '<' ||
			r > 0x9f && r != '\u2028' && r != '\u2029' && r != utf8.RuneError
		if plain {
			continue
		}
		dst = append(dst, text[copied:i]...)
		if r == '"' || r == '\\' {
			dst = append(dst, '\\', byte(r))
		} else {
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		copied = i + size
	}
	return append(append(dst, text[copied:]...), '"')
}
