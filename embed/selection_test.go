package embed

import (
	"slices"
	"testing"
)

func TestASelectionForgetsEarlierLists(t *testing.T) {
	var s selection
	s.set([]int32{5, 0, 7}, []int32{0, 1, 2})
	s.set([]int32{0, 7, 9, 7, 5, 0}, []int32{1, 0, 2, 3, 5, 4})
	if !slices.Equal(s.distinct, []int32{7, 0, 9, 5}) || !slices.Equal(s.places, []int32{0, 1, 2, 0, 1, 3}) {
		t.Errorf("got the rows %v at %v", s.distinct, s.places)
	}
}
