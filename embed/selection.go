package embed

// A selection is a list of rows, held so that the work on a row is done once however often it is listed.
type selection struct {
	// Item i of the list is distinct[places[i]].
	distinct, places []int32
	// placeOf holds each row's place in distinct. It is never cleared, so an entry counts only if distinct agrees.
	placeOf []int32
}

// set makes the list rows[order[0]], rows[order[1]], and so on.
func (s *selection) set(rows, order []int32) {
	s.distinct, s.places = s.distinct[:0], s.places[:0]
	for _, i := range order {
		row := rows[i]
		for int(row) >= len(s.placeOf) {
			s.placeOf = append(s.placeOf, 0)
		}
		if place := s.placeOf[row]; int(place) >= len(s.distinct) || s.distinct[place] != row {
			s.placeOf[row], s.distinct = int32(len(s.distinct)), append(s.distinct, row)
		}
		s.places = append(s.places, s.placeOf[row])
	}
}
