package eval

import "fmt"

// bins cuts the numbers into groups. It holds the smallest number of each.
type bins []int

var (
	arcLengths      = bins{0, 1, 2, 3, 4, 5, 7, 10, 15} // 0 is the arc from the root
	sentenceLengths = bins{1, 11, 21, 31, 41, 51}
	depths          = bins{1, 2, 3, 4, 5, 6, 7}
)

func (b bins) index(number int) int {
	i := 0
	for i+1 < len(b) && b[i+1] <= number {
		i++
	}
	return i
}

func (b bins) groups() []Group {
	groups := make([]Group, len(b))
	for i, smallest := range b {
		switch {
		case smallest == 0:
			groups[i].Name = "root"
		case i == len(b)-1:
			groups[i].Name = fmt.Sprintf("%d+", smallest)
		case b[i+1] == smallest+1:
			groups[i].Name = fmt.Sprint(smallest)
		default:
			groups[i].Name = fmt.Sprintf("%d-%d", smallest, b[i+1]-1)
		}
	}
	return groups
}
