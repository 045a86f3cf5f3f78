package kernel

// The peak loops do count multiply-adds of 32-bit lanes in registers, as the
// yardstick of the benchmarks. A lane holds one float32 or four int8.

func peakFloatGo(count int) { peakGo(count, new(float32)) }
func peakInt8Go(count int)  { peakGo(4*count, new(int32)) }

// peakGo is never inlined, so that its unused result is still computed.
//
//go:noinline
func peakGo[T float32 | int32](count int, result *T) {
	var s0, s1, s2, s3, s4, s5, s6, s7 T
	x := T(count % 2)
	for ; count >= 8; count -= 8 {
		s0, s1, s2, s3 = s0*x+x, s1*x+x, s2*x+x, s3*x+x
		s4, s5, s6, s7 = s4*x+x, s5*x+x, s6*x+x, s7*x+x
	}
	*result = s0 + s1 + s2 + s3 + s4 + s5 + s6 + s7
}
