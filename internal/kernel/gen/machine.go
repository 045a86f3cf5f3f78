package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Registers are virtual: avo allocates them, for arm64 too.
type (
	scalar = reg.GPVirtual
	vector = reg.VecVirtual
)

// An address is base + index·scale + offset bytes. The index is optional.
type address struct {
	base, index   scalar
	scale, offset int
}

// A mask selects the first lanes of a vector in a machine's own way. Nil selects all.
type mask reg.Register

// An op works lane by lane on 32-bit values, and has one instruction everywhere.
type op struct {
	x86        func(*build.Context, ...operand.Op)
	armName    string
	armCode    uint32
	accumulate bool
}

var (
	add     = op{(*build.Context).VADDPS, "fadd", 0x4E20D400, false}
	sub     = op{(*build.Context).VSUBPS, "fsub", 0x4EA0D400, false}
	mul     = op{(*build.Context).VMULPS, "fmul", 0x6E20DC00, false}
	div     = op{(*build.Context).VDIVPS, "fdiv", 0x6E20FC00, false}
	sqrt    = op{(*build.Context).VSQRTPS, "fsqrt", 0x6EA1F800, false}
	mulAdd  = op{(*build.Context).VFMADD231PS, "fmla", 0x4E20CC00, true}
	mulSub  = op{(*build.Context).VFNMADD231PS, "fmls", 0x4EA0CC00, true}
	and     = op{(*build.Context).VANDPS, "and", 0x4E201C00, false}
	or      = op{(*build.Context).VORPS, "orr", 0x4EA01C00, false}
	addInt  = op{(*build.Context).VPADDD, "add", 0x4EA08400, false}
	subInt  = op{(*build.Context).VPSUBD, "sub", 0x6EA08400, false}
	maxInt  = op{(*build.Context).VPMAXSD, "smax", 0x4EA06400, false}
	toFloat = op{(*build.Context).VCVTDQ2PS, "scvtf", 0x4E21D800, false}
	toInt   = op{(*build.Context).VCVTPS2DQ, "fcvtns", 0x4E21A800, false}

	// A NaN in the second operand comes through on every machine.
	maximum = op{(*build.Context).VMAXPS, "fmax", 0x4E20F400, false}
	minimum = op{(*build.Context).VMINPS, "fmin", 0x4EA0F400, false}

	// These two interleave within each group of four lanes.
	zipLow  = op{(*build.Context).VUNPCKLPS, "zip1", 0x4E803800, false}
	zipHigh = op{(*build.Context).VUNPCKHPS, "zip2", 0x4E807800, false}
)

type comparison struct{ x86, arm string }

var (
	less    = comparison{"JL", "BLT"}
	atMost  = comparison{"JLE", "BLE"}
	greater = comparison{"JG", "BGT"}
	atLeast = comparison{"JGE", "BGE"}
)

// A machine emits the few operations that all kernels are made of.
type machine interface {
	// argument loads an int, or the address of a slice's first element.
	argument(name string) scalar
	length(name string) scalar
	floatArgument(name string) vector
	// result returns the first lane of v.
	result(name string, v vector)
	ret()

	number(n int) scalar
	// compute sets dst to the value of an address, which may mention dst.
	compute(dst scalar, a address)
	shiftScalar(x scalar, left int)
	negate(x scalar)
	jump(label string)
	jumpIf(x scalar, c comparison, n int, label string)

	// firstLanes takes a count from one to the width.
	firstLanes(count scalar) mask
	// load gives zero in the lanes that are masked off, and loadOr gives fill.
	load(a address, k mask) vector
	loadOr(a address, k mask, fill vector) vector
	// loadQuads fills each group of four lanes from an address of its own.
	loadQuads(a []address) vector
	// loadInts widens signed integers of one or two bytes.
	loadInts(a address, size int) vector
	broadcast(a address) vector
	store(a address, k mask, v vector)
	storeFirst(a address, v vector)
	storeLowBytes(a address, v vector)

	newVector() vector
	bits(pattern uint32) vector
	laneNumbers() vector
	assign(dst, v vector)
	apply(o op, dst vector, operands ...vector)
	shiftLeft(v vector, n int) vector
	// swap exchanges lanes i and i^distance.
	swap(v vector, distance int) vector
	// ifLess gives yes where a < b, and no elsewhere.
	ifLess(a, b, yes, no vector) vector
	// dotBytes adds to each lane the four products of its bytes in a and b.
	dotBytes(sum, a, b vector)
	// shortDots does the same without that instruction, in 16-bit sums of at most two products a call.
	// It starts them if they are nil. addShorts adds them to the lanes that they belong to.
	shortDots(shorts []vector, a, b vector) []vector
	addShorts(sum vector, shorts []vector)
}

// A writer adds loops and expressions to a machine.
type writer struct {
	machine
	target
	ctx    *build.Context
	labels int
}

func (w *writer) do(o op, operands ...vector) vector {
	dst := w.newVector()
	w.apply(o, dst, operands...)
	return dst
}

func (w *writer) constant(x float32) vector { return w.bits(math.Float32bits(x)) }

func (w *writer) copyOf(v vector) vector {
	dst := w.newVector()
	w.assign(dst, v)
	return dst
}

func (w *writer) valueOf(a address) scalar {
	dst := w.ctx.GP64()
	w.compute(dst, a)
	return dst
}

func (w *writer) advance(x scalar, n int) { w.compute(x, address{base: x, offset: n}) }

// floats is the address of base[index] in an array of 32-bit values.
func floats(base, index scalar) address { return address{base: base, index: index, scale: 4} }

// reduce leaves in every lane the reduction of all lanes of parts. It works by
// halves, so the order depends on the total number of lanes but not on the width.
func (w *writer) reduce(o op, parts ...vector) vector {
	for len(parts) > 1 {
		half := len(parts) / 2
		parts = times(half, func(i int) vector { return w.do(o, parts[i], parts[i+half]) })
	}
	v := parts[0]
	for distance := w.width / 2; distance > 0; distance /= 2 {
		v = w.do(o, v, w.swap(v, distance))
	}
	return v
}

func (w *writer) newLabel(name string) string {
	w.labels++
	return fmt.Sprintf("%s%d", name, w.labels)
}

func times[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}
