package main

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// neon is arm64. avo does not know it, but can allocate its registers: each
// instruction is recorded with what it reads and writes, and is spelled out once
// avo has numbered them. R19 is outside avo's range and serves as scratch.
type neon struct {
	*build.Context
	spellings map[*ir.Instruction]func(numbers []any) string
}

// record adds an instruction that writes dst, unless that is nil, and reads sources.
// spell gets their numbers in that order.
func (m *neon) record(spell func(numbers []any) string, dst reg.Register, sources ...reg.Register) *ir.Instruction {
	i := &ir.Instruction{Inputs: times(len(sources), func(i int) operand.Op { return sources[i] })}
	if dst != nil {
		i.Outputs = []operand.Op{dst}
	}
	i.Operands = append(append(i.Operands, i.Outputs...), i.Inputs...)
	m.spellings[i] = spell
	m.Instruction(i)
	return i
}

func (m *neon) text(format string, dst reg.Register, sources ...reg.Register) *ir.Instruction {
	return m.record(func(numbers []any) string { return fmt.Sprintf(format, numbers...) }, dst, sources...)
}

// print spells out a file whose registers have been allocated.
func (m *neon) print(file *ir.File) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n#include \"textflag.h\"\n", header("arm64 && !purego"))
	for _, f := range file.Functions() {
		fmt.Fprintf(&out, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.Stub(), f.Name, f.ArgumentBytes())
		for _, node := range f.Nodes {
			switch node := node.(type) {
			case ir.Label:
				fmt.Fprintf(&out, "\n%s:\n", node)
			case *ir.Instruction:
				var numbers []any
				for _, r := range node.Registers() {
					numbers = append(numbers, uint32(r.ID().Index()))
				}
				fmt.Fprintf(&out, "\t%s\n", strings.ReplaceAll(m.spellings[node](numbers), "; ", "\n\t"))
			}
		}
	}
	return out.Bytes()
}

func (m *neon) scalarFrom(source string) scalar {
	x := m.GP64()
	m.text("MOVD "+source+", R%d", x)
	return x
}

func (m *neon) vectorFrom(format string, sources ...reg.Register) vector {
	v := m.newVector()
	m.text(format, v, sources...)
	return v
}

func (m *neon) argument(name string) scalar { return m.scalarFrom(word(m.Param(name)).Asm()) }
func (m *neon) length(name string) scalar   { return m.scalarFrom(frame(m.Param(name).Len()).Asm()) }
func (m *neon) number(n int) scalar         { return m.scalarFrom(fmt.Sprint("$", n)) }
func (m *neon) ret()                        { m.text("RET", nil).IsTerminal = true }
func (m *neon) negate(x scalar)             { m.text("NEG R%d, R%d", x, x) }
func (m *neon) newVector() vector           { return m.ZMM() }

func (m *neon) floatArgument(name string) vector {
	return m.vectorFrom("FMOVS " + frame(m.Param(name)).Asm() + ", F%[1]d; VDUP V%[1]d.S[0], V%[1]d.S4")
}

func (m *neon) result(name string, v vector) {
	m.text("FMOVS F%d, "+frame(m.Return(name)).Asm(), nil, v)
}

// shiftedIndex spells the index of a as an operand, given its place among the registers.
func shiftedIndex(a address, place int) string {
	return fmt.Sprintf("R%%[%d]d<<%d", place, bits.TrailingZeros(uint(a.scale)))
}

func (m *neon) compute(dst scalar, a address) {
	if a.index != nil {
		m.text("ADD "+shiftedIndex(a, 3)+", R%[2]d, R%[1]d", dst, a.base, a.index)
		if a.offset == 0 {
			return
		}
		a.base = dst
	}
	m.text(fmt.Sprintf("ADD $%d, R%%[2]d, R%%[1]d", a.offset), dst, a.base)
}

// pointer returns a register that holds a.
func (m *neon) pointer(a address) scalar {
	if a.index == nil && a.offset == 0 {
		return a.base
	}
	x := m.GP64()
	m.compute(x, a)
	return x
}

// access emits a load into dst or a store of source; format has the address as %s.
func (m *neon) access(format string, a address, dst reg.Register, source ...reg.Register) {
	base := m.pointer(a.plus(-a.offset))
	m.record(func(numbers []any) string {
		return fmt.Sprintf(format, numbers[0], fmt.Sprintf("%d(R%d)", a.offset, numbers[1]))
	}, dst, append(source, base)...)
}

func (m *neon) shiftScalar(x scalar, left int) {
	if left < 0 {
		m.text(fmt.Sprintf("ASR $%d, R%%[1]d", -left), x, x)
		return
	}
	m.text(fmt.Sprintf("LSL $%d, R%%[1]d", left), x, x)
}

func (m *neon) branch(mnemonic, label string, conditional bool) {
	i := m.text(mnemonic+" "+label, nil)
	i.Operands, i.IsBranch, i.IsConditional = []operand.Op{operand.LabelRef(label)}, true, conditional
}

func (m *neon) jump(label string) { m.branch("B", label, false) }

func (m *neon) jumpIf(x scalar, c comparison, n int, label string) {
	m.text(fmt.Sprintf("CMP $%d, R%%d", n), nil, x)
	m.branch(c.arm, label, true)
}

// NEON has no masks, so a mask is the count and the lanes move one at a time.
func (m *neon) firstLanes(count scalar) mask { return count }

// byLane repeats move, with # as the lane, as often as the third register says.
// R19 starts at the second register.
func byLane(move string) string {
	lane := func(i int) string { return strings.Replace(move, "#", fmt.Sprint(i), 1) }
	return strings.Join([]string{
		"MOVD R%[2]d, R19", lane(0), "CMP $2, R%[3]d", "BLT 7(PC)", lane(1), "BEQ 5(PC)",
		lane(2), "CMP $3, R%[3]d", "BEQ 2(PC)", lane(3),
	}, "; ")
}

func (m *neon) load(a address, k mask) vector {
	if k != nil {
		return m.loadOr(a, k, m.bits(0))
	}
	v := m.newVector()
	m.access("FMOVQ %[2]s, F%[1]d", a, v)
	return v
}

func (m *neon) loadOr(a address, k mask, fill vector) vector {
	if k == nil {
		return m.load(a, nil)
	}
	v := m.newVector()
	m.assign(v, fill)
	m.text(byLane("VLD1.P 4(R19), V%[1]d.S[#]"), v, m.pointer(a), k, v)
	return v
}

func (m *neon) loadQuads(a []address) vector { return m.load(a[0], nil) }

func (m *neon) loadInts(a address, size int) vector {
	v := m.newVector()
	if size == 1 {
		m.access("FMOVS %[2]s, F%[1]d", a, v)
		m.apply(widenBytes, v, v)
	} else {
		m.access("FMOVD %[2]s, F%[1]d", a, v)
	}
	m.apply(widenHalves, v, v)
	return v
}

func (m *neon) broadcast(a address) vector {
	return m.vectorFrom("VLD1R (R%[2]d), [V%[1]d.S4]", m.pointer(a))
}

func (m *neon) store(a address, k mask, v vector) {
	if k == nil {
		m.access("FMOVQ F%d, %s", a, nil, v)
		return
	}
	m.text(byLane("VST1.P V%[1]d.S[#], 4(R19)"), nil, v, m.pointer(a), k)
}

func (m *neon) storeFirst(a address, v vector) { m.access("FMOVS F%d, %s", a, nil, v) }

func (m *neon) storeLowBytes(a address, v vector) {
	low := m.newVector()
	m.apply(narrowWords, low, v)
	m.apply(narrowHalves, low, low)
	m.storeFirst(a, low)
}

func (m *neon) bits(pattern uint32) vector {
	if pattern == 0 {
		return m.vectorFrom("VMOVI $0, V%d.B16")
	}
	return m.vectorFrom(fmt.Sprintf("MOVD $%#x, R19; VDUP R19, V%%d.S4", pattern))
}

func (m *neon) laneNumbers() vector  { return m.vectorFrom("VMOVQ $0x100000000, $0x300000002, V%d") }
func (m *neon) assign(dst, v vector) { m.text("VMOV V%[2]d.B16, V%[1]d.B16", dst, v) }

var (
	compareGreater = op{armName: "fcmgt", armCode: 0x6EA0E400}
	widenBytes     = op{armName: "sxtl.8h", armCode: 0x0F08A400}
	widenHalves    = op{armName: "sxtl.4s", armCode: 0x0F10A400}
	narrowWords    = op{armName: "xtn.4h", armCode: 0x0E612800}
	narrowHalves   = op{armName: "xtn.8b", armCode: 0x0E212800}
	dotProduct     = op{armName: "sdot", armCode: 0x4E809400, accumulate: true}
	mulLow         = op{armName: "smull.8h", armCode: 0x0E20C000}
	mulHigh        = op{armName: "smull2.8h", armCode: 0x4E20C000}
	mulAddLow      = op{armName: "smlal.8h", armCode: 0x0E208000, accumulate: true}
	mulAddHigh     = op{armName: "smlal2.8h", armCode: 0x4E208000, accumulate: true}
	addPairs       = op{armName: "addp.8h", armCode: 0x4E60BC00}
	addPairsWide   = op{armName: "sadalp.4s", armCode: 0x4E606800, accumulate: true}
)

// apply encodes the instruction itself, since Go's assembler lacks most of them.
func (m *neon) apply(o op, dst vector, operands ...vector) {
	sources := times(len(operands), func(i int) reg.Register { return operands[i] })
	if o.accumulate {
		sources = append(sources, dst)
	}
	m.record(func(numbers []any) string {
		code, names := o.armCode, []string{}
		for i, shift := range []int{0, 5, 16}[:1+len(operands)] {
			code |= numbers[i].(uint32) << shift
			names = append(names, fmt.Sprint("v", numbers[i]))
		}
		return fmt.Sprintf("WORD $0x%08x // %s %s", code, o.armName, strings.Join(names, ", "))
	}, dst, sources...)
}

func (m *neon) shiftLeft(v vector, n int) vector {
	return m.vectorFrom(fmt.Sprintf("VSHL $%d, V%%[2]d.S4, V%%[1]d.S4", n), v)
}

func (m *neon) swap(v vector, distance int) vector {
	if distance == 1 {
		return m.vectorFrom("VREV64 V%[2]d.S4, V%[1]d.S4", v)
	}
	return m.vectorFrom("VEXT $8, V%[2]d.B16, V%[2]d.B16, V%[1]d.B16", v)
}

func (m *neon) ifLess(a, b, yes, no vector) vector {
	v := m.newVector()
	m.apply(compareGreater, v, b, a)
	m.text("VBSL V%[3]d.B16, V%[2]d.B16, V%[1]d.B16", v, yes, no, v)
	return v
}

// dotBytes may read a as signed, since activations stay below 128.
func (m *neon) dotBytes(sum, a, b vector) { m.apply(dotProduct, sum, a, b) }

func (m *neon) shortDots(shorts []vector, a, b vector) []vector {
	low, high := mulAddLow, mulAddHigh
	if shorts == nil {
		low, high, shorts = mulLow, mulHigh, []vector{m.newVector(), m.newVector()}
	}
	m.apply(low, shorts[0], a, b)
	m.apply(high, shorts[1], a, b)
	return shorts
}

func (m *neon) addShorts(sum vector, shorts []vector) {
	m.apply(addPairs, shorts[0], shorts[0], shorts[1])
	m.apply(addPairsWide, sum, shorts[0])
}
