package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// x86 is AVX2 with FMA at width 8, and AVX-512 at width 16.
type x86 struct {
	*build.Context
	width  int
	tables map[string]operand.Mem
}

func (m *x86) wide() bool { return m.width == 16 }

func memory(a address) operand.Mem {
	if a.index == nil {
		return operand.Mem{Base: a.base, Disp: a.offset}
	}
	return operand.Mem{Base: a.base, Index: a.index, Scale: uint8(a.scale), Disp: a.offset}
}

// table returns read-only data, which is emitted once a file.
func (m *x86) table(name string, words ...uint32) operand.Mem {
	if _, ok := m.tables[name]; !ok {
		m.tables[name] = m.StaticGlobal(name)
		m.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, word := range words {
			m.AppendDatum(operand.U32(word))
		}
	}
	return m.tables[name]
}

// frame returns the place of an argument or result.
func frame(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	check(err)
	return basic.Addr
}

// word returns the place of an int argument, or of a slice's pointer.
func word(c gotypes.Component) operand.Mem {
	if basic, err := c.Base().Resolve(); err == nil {
		return basic.Addr
	}
	return frame(c)
}

func (m *x86) scalarFrom(source operand.Op) scalar {
	x := m.GP64()
	m.MOVQ(source, x)
	return x
}

func (m *x86) argument(name string) scalar      { return m.scalarFrom(word(m.Param(name))) }
func (m *x86) length(name string) scalar        { return m.scalarFrom(frame(m.Param(name).Len())) }
func (m *x86) number(n int) scalar              { return m.scalarFrom(operand.U32(n)) }
func (m *x86) floatArgument(name string) vector { return m.make(m.VBROADCASTSS, frame(m.Param(name))) }
func (m *x86) result(name string, v vector)     { m.VMOVSS(v.AsX(), frame(m.Return(name))) }
func (m *x86) jump(label string)                { m.JMP(operand.LabelRef(label)) }

func (m *x86) ret() {
	m.VZEROUPPER()
	m.RET()
}

func (m *x86) compute(dst scalar, a address) { m.LEAQ(memory(a), dst) }
func (m *x86) negate(x scalar)               { m.NEGQ(x) }

func (m *x86) shiftScalar(x scalar, left int) {
	if left < 0 {
		m.SARQ(operand.U8(-left), x)
		return
	}
	m.SHLQ(operand.U8(left), x)
}

func (m *x86) jumpIf(x scalar, c comparison, n int, label string) {
	m.CMPQ(x, operand.U32(n))
	m.Instruction(&ir.Instruction{Opcode: c.x86, Operands: []operand.Op{operand.LabelRef(label)}, IsBranch: true, IsConditional: true})
}

func (m *x86) newVector() vector {
	if m.wide() {
		return m.ZMM()
	}
	return m.YMM()
}

// make emits an instruction whose last operand is a new vector.
func (m *x86) make(instruction func(...operand.Op), operands ...operand.Op) vector {
	v := m.newVector()
	instruction(append(operands, v)...)
	return v
}

func (m *x86) firstLanes(count scalar) mask {
	if m.wide() {
		ones, k := m.number(0xFFFF), m.K()
		m.BZHIQ(count, ones, ones)
		m.KMOVW(ones.As32(), k)
		return k
	}
	v := m.YMM()
	m.VMOVD(count.As32(), v.AsX())
	m.VPBROADCASTD(v.AsX(), v)
	m.VPCMPGTD(m.laneTable(), v, v)
	return v
}

func (m *x86) load(a address, k mask) vector {
	switch {
	case k == nil:
		return m.make(m.VMOVUPS, memory(a))
	case m.wide():
		v := m.ZMM()
		m.VMOVUPS_Z(memory(a), k, v)
		return v
	default:
		v := m.YMM()
		m.VMASKMOVPS(memory(a), k, v)
		return v
	}
}

func (m *x86) loadOr(a address, k mask, fill vector) vector {
	if k == nil {
		return m.load(a, nil)
	}
	return m.blend(k, m.load(a, k), fill)
}

func (m *x86) blend(k mask, yes, no vector) vector {
	if m.wide() {
		return m.make(m.VBLENDMPS, yes, no, k)
	}
	v := m.YMM()
	m.VBLENDVPS(k, yes, no, v)
	return v
}

// loadQuads is for AVX2 only.
func (m *x86) loadQuads(a []address) vector {
	v := m.YMM()
	m.VBROADCASTF128(memory(a[0]), v)
	m.VINSERTF128(operand.U8(1), memory(a[1]), v, v)
	return v
}

func (m *x86) loadInts(a address, size int) vector {
	if size == 1 {
		return m.make(m.VPMOVSXBD, memory(a))
	}
	return m.make(m.VPMOVSXWD, memory(a))
}

func (m *x86) broadcast(a address) vector { return m.make(m.VBROADCASTSS, memory(a)) }

func (m *x86) store(a address, k mask, v vector) {
	switch {
	case k == nil:
		m.VMOVUPS(v, memory(a))
	case m.wide():
		m.VMOVUPS(v, k, memory(a))
	default:
		m.VMASKMOVPS(v, k, memory(a))
	}
}

func (m *x86) storeFirst(a address, v vector) { m.VMOVSS(v.AsX(), memory(a)) }

func (m *x86) storeLowBytes(a address, v vector) {
	if m.wide() {
		m.VPMOVDB(v, memory(a))
		return
	}
	const everyFourth = 0x0C080400
	low, high := m.make(m.VPSHUFB, m.table("lowBytes", everyFourth, 0, 0, 0, everyFourth, 0, 0, 0), v), m.XMM()
	m.VEXTRACTI128(operand.U8(1), low, high)
	m.VPUNPCKLDQ(high, low.AsX(), high)
	m.VMOVQ(high, memory(a))
}

func (m *x86) bits(pattern uint32) vector {
	return m.make(m.VBROADCASTSS, m.table(fmt.Sprintf("bits%08x", pattern), pattern))
}

func (m *x86) laneTable() operand.Mem {
	return m.table("laneNumbers", times(m.width, func(i int) uint32 { return uint32(i) })...)
}

func (m *x86) laneNumbers() vector  { return m.make(m.VMOVUPS, m.laneTable()) }
func (m *x86) assign(dst, v vector) { m.VMOVAPS(v, dst) }

func (m *x86) apply(o op, dst vector, operands ...vector) {
	reversed := times(len(operands), func(i int) operand.Op { return operands[len(operands)-1-i] })
	o.x86(m.Context, append(reversed, dst)...)
}

func (m *x86) shiftLeft(v vector, n int) vector { return m.make(m.VPSLLD, operand.U8(n), v) }

func (m *x86) swap(v vector, distance int) vector {
	const neighbours, halves = operand.U8(0b10_11_00_01), operand.U8(0b01_00_11_10)
	switch {
	case distance == 1:
		return m.make(m.VPERMILPS, neighbours, v)
	case distance == 2:
		return m.make(m.VPERMILPS, halves, v)
	case !m.wide():
		return m.make(m.VPERMPD, halves, v)
	case distance == 4:
		return m.make(m.VSHUFF32X4, neighbours, v, v)
	default:
		return m.make(m.VSHUFF32X4, halves, v, v)
	}
}

func (m *x86) ifLess(a, b, yes, no vector) vector {
	const lessAndOrdered = operand.U8(0x11)
	var k mask = m.YMM()
	if m.wide() {
		k = m.K()
	}
	m.VCMPPS(lessAndOrdered, b, a, k)
	return m.blend(k, yes, no)
}

func (m *x86) dotBytes(sum, a, b vector) { m.VPDPBUSD(b, a, sum) }

// encodeVEX spells out each VPDPBUSD of a file whose registers have been allocated,
// because Go's assembler knows only the encoding that needs AVX-512.
func encodeVEX(file *ir.File) {
	for _, f := range file.Functions() {
		for _, i := range f.Instructions() {
			if i.Opcode != "VPDPBUSD" {
				continue
			}
			number := func(place int) uint32 { return uint32(i.Registers()[place].ID().Index()) }
			b, a, sum := number(0), number(1), number(2)
			// VEX.256.66.0F38.W0 50 /r, where the prefix holds a and the top bits of the others, inverted.
			prefix := uint32(0x50_7D_E2_C4) ^ sum>>3<<15 ^ b>>3<<13 ^ a<<19
			i.Opcode = fmt.Sprintf("LONG $0x%08x; BYTE $0x%02x // VPDPBUSD", prefix, 0xC0|sum&7<<3|b&7)
		}
	}
}

func (m *x86) shortDots(shorts []vector, a, b vector) []vector {
	pairs := m.make(m.VPMADDUBSW, b, a)
	if shorts == nil {
		return []vector{pairs}
	}
	m.VPADDW(pairs, shorts[0], shorts[0])
	return shorts
}

func (m *x86) addShorts(sum vector, shorts []vector) {
	m.VPMADDWD(m.table("ones16", times(m.width, func(int) uint32 { return 0x00010001 })...), shorts[0], shorts[0])
	m.VPADDD(shorts[0], sum, sum)
}
