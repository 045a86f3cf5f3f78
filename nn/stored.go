package nn

import "github.com/stemma/stemma/checkpoints"

// Stored returns the weights of a table that came from a file in 8 bits, with a little-endian
// float32 scale for each row. They must not be changed. For any other parameter, both are nil.
func (p *Param) Stored() (values []int8, scales []byte) {
	if p.stored.Element != checkpoints.Int8 {
		return nil, nil
	}
	return signed(p.stored.Data), p.stored.Scales
}
