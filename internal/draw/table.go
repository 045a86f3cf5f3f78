package draw

// maxTableCell keeps one runaway name from widening every row, and leaves room for a path.
const maxTableCell = 100

// AppendTable appends rows of equal length in columns that line up on a terminal.
// The first textColumns are set flush left and the others, which hold figures, flush right.
func AppendTable(dst []byte, textColumns int, rows [][]string) []byte {
	columns := make([][]cell, len(rows[0]))
	columnWidths := make([]int, len(columns))
	for c := range columns {
		for _, row := range rows {
			columns[c] = append(columns[c], newCell(row[c], maxTableCell))
		}
		columnWidths[c] = widest(columns[c])
	}
	for r := range rows {
		spaces := 0
		for c, column := range columns {
			before, after := 0, columnWidths[c]-column[r].width
			if c >= textColumns {
				before, after = after, before
			}
			dst = column[r].append(appendSpaces(dst, spaces+before))
			spaces = after + 2
		}
		dst = append(dst, '\n')
	}
	return dst
}
