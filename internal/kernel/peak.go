package kernel

// The peak loops do count multiply-adds of 32-bit lanes in registers, as the
// yardstick of the benchmarks. A lane holds one float32 or four int8.

func peakFloatGo(count int) { peakGo[float32](count) }
func peakInt8Go(count int)  { peakGo[int32](4 * count) }

// peakGo is never inlined, so that its unused result is still computed.
//
//go:noinline
func peakGo[T float32 | int32](count int) T {
	var s0, s1, s2, s3, s4, s5, s6, s7 T
	x := T(count % 2)
	for ; count >= 8; count -= 8 {
		s0, s1, s2, s3 = s0*x+x, s1*x+x, s2*x+x, s3*x+x
		s4, s5, s6, s7 = s4*x+x, s5*x+x, s6*x+x, s7*x+x
	}
	return s0 + s1 + s2 + s3 + s4 + s5 + s6 + s7
}
