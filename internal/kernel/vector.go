package kernel

import (
	"encoding/binary"
	"math"
)

// Add adds x to dst.
func Add(dst, x []float32) { Sum(dst, dst, x) }

// Sum sets dst[i] = x[i]+y[i]. dst may be x or y.
func Sum(dst, x, y []float32) {
	require(len(dst) == len(x) && len(dst) == len(y))
	add(dst, x, y)
}

func addGo(dst, x, y []float32) {
	for i, v := range x {
		dst[i] = v + y[i]
	}
}

// AddScaled adds s·x to dst.
func AddScaled(dst, x []float32, s float32) {
	require(len(dst) == len(x))
	addScaled(dst, x, s)
}

func addScaledGo(dst, x []float32, s float32) {
	for i, v := range x {
		dst[i] += s * v
	}
}

// Scale sets dst, which may be x, to s·x.
func Scale(dst, x []float32, s float32) {
	require(len(dst) == len(x))
	scale(dst, x, s)
}

func scaleGo(dst, x []float32, s float32) {
	for i, v := range x {
		dst[i] = s * v
	}
}

// Multiply sets dst[i] = x[i]·y[i]. dst may be x or y.
func Multiply(dst, x, y []float32) {
	require(len(dst) == len(x) && len(dst) == len(y))
	multiply(dst, x, y)
}

func multiplyGo(dst, x, y []float32) {
	for i, v := range x {
		dst[i] = v * y[i]
	}
}

// wholeVectors rounds n down to what every path can load without a mask.
func wholeVectors(n int) int { return n &^ 15 }

// AddInt8 adds s·x to dst.
func AddInt8(dst []float32, x []int8, s float32) {
	require(len(dst) == len(x))
	n := wholeVectors(len(dst))
	addInt8(dst[:n], x, s)
	addInt8Go(dst[n:], x[n:], s)
}

func addInt8Go(dst []float32, x []int8, s float32) {
	for i := range dst {
		dst[i] += float32(s * float32(x[i]))
	}
}

// ScaleInt16 sets dst to s times the signed 16-bit integers in littleEndian.
func ScaleInt16(dst []float32, littleEndian []byte, s float32) {
	require(2*len(dst) == len(littleEndian))
	n := wholeVectors(len(dst))
	scaleInt16(dst[:n], littleEndian, s)
	scaleInt16Go(dst[n:], littleEndian[2*n:], s)
}

func scaleInt16Go(dst []float32, x []byte, s float32) {
	for i := range dst {
		dst[i] = s * float32(int16(binary.LittleEndian.Uint16(x[2*i:])))
	}
}

// ArgMax returns the index of the first maximum of x. It passes over NaN, and
// returns 0 if nothing is above -Inf.
func ArgMax(x []float32) int {
	require(len(x) <= math.MaxInt32)
	return int(argMax(x))
}

func argMaxGo(x []float32) (index int32) {
	best := float32(math.Inf(-1))
	for i, v := range x {
		if v > best {
			best, index = v, int32(i)
		}
	}
	return index
}

// SumSquares returns x·x.
func SumSquares(x []float32) float32 { return sumSquares(x) }

func sumSquaresGo(x []float32) float32 {
	var sum float64 // One float32 would lose the later terms of a long x.
	for _, v := range x {
		sum += float64(v) * float64(v)
	}
	return float32(sum)
}
