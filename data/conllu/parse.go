package conllu

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stemma/stemma/internal/textio"
)

// Parse returns the block's sentence, or its first fault of format as an *Error.
// The sentence shares the bytes of Text. Whether its arcs form a tree is for CheckTree to say.
func (b Block) Parse() (*Sentence, error) {
	p := parser{}
	return p.firstFault(b)
}

// ParseIgnoringArcs is Parse for a caller that will replace the arcs:
// a HEAD that is unreadable or out of range becomes NoHead, and DEPREL may hold anything.
func (b Block) ParseIgnoringArcs() (*Sentence, error) {
	p := parser{ignoreArcs: true}
	return p.firstFault(b)
}

// Faults lists every fault of the block's format and tree, in the order of their lines.
func (b Block) Faults() []*textio.Error {
	p := parser{listAll: true}
	p.parse(b)
	if !p.misnumbered {
		p.faults = append(p.faults, p.sentence.treeFaults()...)
	}
	slices.SortStableFunc(p.faults, func(a, b *Error) int { return cmp.Compare(a.Line, b.Line) })
	return p.faults
}

// unknownID is the lastID after an unreadable ID. The next ID is then taken as it comes.
const unknownID = -1

// A parser reads one block. After a fault it makes the best of the row,
// so that one mistake is reported once.
type parser struct {
	ignoreArcs, listAll bool

	sentence *Sentence
	faults   []*Error
	line     int
	hasRows  bool
	// lastID is the ID of the last word. It differs from the count of words only if misnumbered.
	lastID      int
	misnumbered bool
	// emptyNodes counts those since the last word.
	emptyNodes int
	rangeLine  int
}

func (p *parser) firstFault(b Block) (*Sentence, error) {
	p.parse(b)
	if len(p.faults) > 0 {
		return nil, p.faults[0]
	}
	return p.sentence, nil
}

func (p *parser) fault(line int, format string, args ...any) {
	p.faults = append(p.faults, textio.Errorf(p.sentence.File, line, format, args...))
}

func (p *parser) parse(b Block) {
	rows := min(max(b.Rows, 0), MaxWords)
	p.sentence = &Sentence{File: b.File, Line: b.Line, Words: make([]Word, 0, rows)}
	if comments := strings.Count(b.Text, "\n") - b.Rows; comments > 0 {
		p.sentence.Comments = make([]string, 0, comments)
	}
	isUTF8 := utf8.ValidString(b.Text)
	p.line = b.Line - 1
	var line string
	for rest := b.Text; rest != ""; {
		line, rest, _ = strings.Cut(rest, "\n")
		p.line++
		if !isUTF8 {
			if fault := textio.CheckUTF8(b.File, p.line, line); fault != nil {
				p.faults = append(p.faults, fault)
			}
		}
		p.parseLine(line)
		if len(p.sentence.Words) > MaxWords {
			p.faults = append(p.faults, tooManyWords(b.File, b.Line))
			p.misnumbered = true
			return
		}
		if len(p.faults) > 0 && !p.listAll {
			return
		}
	}
	p.finish(line)
}

func (p *parser) parseLine(line string) {
	// Editors leave spaces at the ends of lines, and spreadsheets pad short rows with tabs.
	for line != "" && (line[len(line)-1] == ' ' || line[len(line)-1] == '\t') {
		line = line[:len(line)-1]
	}
	switch {
	case strings.HasPrefix(line, `"#`):
		p.fault(p.line, "the comment is in quotation marks; %s", quotingAdvice)
	case !strings.HasPrefix(line, "#"):
		p.hasRows = true
		p.parseRow(line)
	case p.hasRows:
		p.fault(p.line, "a comment after a word line; comments go before the first word of a sentence")
	default:
		p.sentence.Comments = append(p.sentence.Comments, line)
	}
}

func (p *parser) parseRow(line string) {
	var cells row
	count := cells.split(line)
	if count != len(cells) {
		p.fault(p.line, "%s", wrongColumnCount(line, count))
		// Keep the row's place in the numbering.
		id := line[:len(line)-len(strings.TrimLeft(line, "0123456789-."))]
		cells = row{id, Gap, Gap, Gap, Gap, Gap, Gap, Gap, Gap, Gap}
	}
	id, ok := parseID(cells[idColumn])
	if !ok {
		if count == len(cells) {
			p.fault(p.line, "%s", wrongID(cells[idColumn]))
		}
		p.misnumbered = true
		p.lastID = unknownID
		return
	}
	p.checkCells(&cells)
	if p.lastID == unknownID {
		p.lastID = id.first - 1
		if id.separator == '.' {
			p.lastID, p.emptyNodes = id.first, id.second-1
		}
	}
	switch id.separator {
	case '-':
		p.addRange(id, &cells, line)
	case '.':
		p.addEmptyNode(id, line)
	default:
		p.addWord(id.first, &cells)
	}
}

func (p *parser) checkCells(cells *row) {
	for column := formColumn; column < len(cells); column++ {
		cell := cells[column]
		if cell != "" && cell[0] != ' ' && cell[0] != '"' && cell[len(cell)-1] != ' ' {
			continue
		}
		switch name := columnNames[column]; {
		case p.ignoreArcs && (column == headColumn || column == deprelColumn):
		case cell == "" && column == formColumn:
			p.fault(p.line, "FORM is empty")
		case cell == "":
			p.fault(p.line, "%s is empty; write _ for no value", name)
			cells[column] = Gap
		case cell[0] == ' ' || cell[len(cell)-1] == ' ':
			p.fault(p.line, "%s %s starts or ends with a space", name, textio.Quote(cell))
			cells[column] = Gap
		case column != lemmaColumn && column != xposColumn && looksQuoted(cell):
			// A real token can look like this, but then the sentence's text has it too.
			if text, _ := p.sentence.Comment("text"); column != formColumn || !strings.Contains(text, cell) {
				p.fault(p.line, "%s %s is in quotation marks; %s", name, textio.Quote(cell), quotingAdvice)
			}
		}
	}
}

func (p *parser) addWord(id int, cells *row) {
	// After a stray ID, the numbering may go on from it or return to the count of words.
	if id != p.lastID+1 && id != len(p.sentence.Words)+1 {
		if p.lastID == 0 {
			p.fault(p.line, "ID %d where 1 was expected; %s", id, blankLineAdvice)
		} else {
			p.fault(p.line, "ID %d where %d was expected", id, p.lastID+1)
		}
		p.misnumbered = true
	}
	p.lastID, p.emptyNodes = id, 0
	head, ok := parseNumber(cells[headColumn])
	if !ok {
		head = NoHead
		if cells[headColumn] != Gap && !p.ignoreArcs {
			p.fault(p.line, "%s", wrongHead(cells[headColumn]))
		}
	}
	p.sentence.Words = append(p.sentence.Words, cells.word(head, p.line))
}

func (p *parser) addRange(id rowID, cells *row, line string) {
	switch {
	case id.first != p.lastID+1:
		p.fault(p.line, "range %d-%d stands before word %d; it must stand before its first word", id.first, id.second, p.lastID+1)
	case id.second < id.first:
		p.fault(p.line, "range %d-%d ends before it starts", id.first, id.second)
	case id.first <= p.lastRange().Last:
		p.fault(p.line, "range %d-%d overlaps the range on line %d", id.first, id.second, p.rangeLine)
	default:
		token := Range{First: id.first, Last: id.second, Form: cells[formColumn], Misc: cells[miscColumn]}
		if !strings.HasSuffix(line[:max(len(line)-len(token.Misc)-1, 0)], "\t"+allGaps) {
			token.Middle = strings.Join(cells[lemmaColumn:miscColumn], "\t")
		}
		p.sentence.Ranges, p.rangeLine = append(p.sentence.Ranges, token), p.line
	}
}

func (p *parser) lastRange() Range {
	if ranges := p.sentence.Ranges; len(ranges) > 0 {
		return ranges[len(ranges)-1]
	}
	return Range{}
}

func (p *parser) addEmptyNode(id rowID, line string) {
	p.emptyNodes++
	if id.first != p.lastID || id.second != p.emptyNodes {
		p.fault(p.line, "empty node %d.%d where %d.%d was expected", id.first, id.second, p.lastID, p.emptyNodes)
	} else if p.lastRange().First > p.lastID {
		p.fault(p.line, "empty node %d.%d stands between a range and its first word", id.first, id.second)
	}
	p.sentence.EmptyNodes = append(p.sentence.EmptyNodes, EmptyNode{After: p.lastID, Row: line})
}

// finish makes the checks that need the whole sentence.
func (p *parser) finish(lastLine string) {
	s := p.sentence
	if !p.hasRows {
		p.fault(s.Line, "comments with no word lines after them")
	} else if len(s.Words) == 0 && len(p.faults) == 0 {
		p.fault(s.Line, "the sentence has no words")
	} else if lastLine != "" && lastLine[0] != '#' && endsInComment(lastLine) {
		p.fault(p.line, "a comment is joined to the end of the line; %s", joinedAdvice)
	}
	if p.misnumbered {
		return
	}
	if last := p.lastRange(); last.Last > len(s.Words) {
		p.fault(p.rangeLine, "range %d-%d in a sentence of %d words", last.First, last.Last, len(s.Words))
	}
	hasRoot := slices.ContainsFunc(s.Words, func(w Word) bool { return w.Head == 0 })
	for i := range s.Words {
		if word := &s.Words[i]; word.Head > len(s.Words) {
			if !p.ignoreArcs {
				fault := s.headOutOfRange(i)
				if !hasRoot {
					fault.Cause += "; " + blankLineAdvice
				}
				p.faults = append(p.faults, fault)
			}
			word.Head = NoHead
		}
	}
}
