package kernel

import "math"

// LeakyReLU sets dst to x where that is positive, and to x/10 elsewhere.
func LeakyReLU(dst, x []float32) { LeakyReLUBackward(dst, x, x) }

// LeakyReLUBackward sets dx to the gradient of LeakyReLU's input, given its output y.
func LeakyReLUBackward(dx, dy, y []float32) {
	require(len(dx) == len(dy) && len(dx) == len(y))
	leak(dx, dy, y)
}

func leakGo(dst, x, sign []float32) {
	for i, v := range x {
		if !(sign[i] > 0) {
			v *= 0.1
		}
		dst[i] = v
	}
}

// Cube sets dst = x³.
func Cube(dst, x []float32) {
	require(len(dst) == len(x))
	timesSquare(dst, x, x, 1)
}

// CubeBackward sets dx to the gradient of Cube's input x.
func CubeBackward(dx, dy, x []float32) {
	require(len(dx) == len(dy) && len(dx) == len(x))
	timesSquare(dx, dy, x, 3)
}

func timesSquareGo(dst, x, y []float32, s float32) {
	for i, v := range x {
		dst[i] = v * s * (y[i] * y[i])
	}
}

// Softmax sets dst, which may be x, to the normalized exponentials of x, and returns
// the logarithm of their sum. An entry more than 60 below the largest gives 0, as does -Inf.
func Softmax(dst, x []float32) (logSumExp float32) {
	require(len(dst) == len(x))
	top, sum := softmax(dst, x)
	return top + float32(math.Log(float64(sum)))
}

func softmaxGo(dst, x []float32) (top, sum float32) {
	const flushBelow = 60
	top = -math.MaxFloat32
	for _, v := range x {
		top = max(top, v)
	}
	for i, v := range x {
		dst[i] = 0
		if gap := top - v; !(gap > flushBelow) {
			dst[i] = float32(math.Exp(float64(-gap)))
		}
		sum += dst[i]
	}
	scaleGo(dst, dst, 1/max(1, sum)) // The sum is below 1 only if every entry is -Inf.
	return top, sum
}
