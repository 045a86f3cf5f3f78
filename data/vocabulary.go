// Package data holds what training needs of a treebank: its sentences, vocabularies and batches.
package data

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// Unknown is the number of an item that a vocabulary lacks.
const Unknown = -1

// A Vocabulary numbers strings from 0. The zero value is empty.
//
// It is a hash table of its own, because a model has some 200,000 strings: a Go map of
// them takes longer to build than all the rest of start-up, and the collector has to scan it.
type Vocabulary struct {
	// text holds each item behind its length as a varint, as a file does. It is only ever appended to.
	text  []byte
	spans []span
	// slots holds item numbers plus one, by linear probing. Its length is a power of two, and at most half are used.
	slots []int32
}

type span struct{ start, end uint32 }

var seed = maphash.MakeSeed()

// Len returns the number of items.
func (v *Vocabulary) Len() int { return len(v.spans) }

// Items returns the items in order.
func (v *Vocabulary) Items() []string {
	items := make([]string, v.Len())
	for id := range items {
		items[id] = v.Item(id)
	}
	return items
}

// Item returns the item with the given number.
func (v *Vocabulary) Item(id int) string { return asString(v.text[v.spans[id].start:v.spans[id].end]) }

func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// slot returns the slot that holds an item, or the empty one where it belongs.
func (v *Vocabulary) slot(item string) *int32 {
	for i := maphash.String(seed, item); ; i++ {
		if slot := &v.slots[i&uint64(len(v.slots)-1)]; *slot == 0 || v.Item(int(*slot-1)) == item {
			return slot
		}
	}
}

// ID returns an item's number, or Unknown.
func (v *Vocabulary) ID(item string) int32 {
	if v.slots == nil {
		return Unknown
	}
	return *v.slot(item) - 1
}

// BytesID is ID for an item held in bytes.
func (v *Vocabulary) BytesID(item []byte) int32 { return v.ID(asString(item)) }

// Add returns an item's number, giving it the next one if it is new.
func (v *Vocabulary) Add(item string) int32 {
	if id := v.ID(item); id != Unknown {
		return id
	}
	v.text = append(binary.AppendUvarint(v.text, uint64(len(item))), item...)
	v.spans = append(v.spans, span{uint32(len(v.text) - len(item)), uint32(len(v.text))})
	if 2*v.Len() > len(v.slots) {
		v.index()
	}
	*v.slot(item) = int32(v.Len())
	return int32(v.Len() - 1)
}

func (v *Vocabulary) index() {
	v.slots = make([]int32, 2<<bits.Len(uint(v.Len())))
	for id := range v.spans {
		*v.slot(v.Item(id)) = int32(id + 1)
	}
}

// Counts says how often each string was seen.
type Counts map[string]int

// Ranked returns the strings, most frequent first.
func (c Counts) Ranked() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
}

// Extend adds the strings seen at least minCount times, most frequent first, while the
// vocabulary has fewer than limit items. It returns how many the limit kept out.
func (v *Vocabulary) Extend(counts Counts, minCount, limit int) (leftOut int) {
	for _, item := range counts.Ranked() {
		switch {
		case counts[item] < minCount || v.ID(item) != Unknown:
		case v.Len() < limit:
			v.Add(item)
		default:
			leftOut++
		}
	}
	return leftOut
}

// MarshalBinary returns each item behind its length as a varint, which decodes far faster than a list of strings.
func (v *Vocabulary) MarshalBinary() ([]byte, error) { return append([]byte{}, v.text...), nil }

// UnmarshalBinary reads what MarshalBinary returned.
func (v *Vocabulary) UnmarshalBinary(encoded []byte) error {
	*v = Vocabulary{text: slices.Clone(encoded), spans: make([]span, 0, len(encoded)/6)}
	for at := 0; at < len(encoded); {
		length, width := binary.Uvarint(encoded[at:])
		if at += width; width <= 0 || length > uint64(len(encoded)-at) || uint64(len(encoded)) > math.MaxUint32 {
			return errors.New("a vocabulary is malformed")
		}
		v.spans = append(v.spans, span{uint32(at), uint32(at + int(length))})
		at += int(length)
	}
	v.index()
	return nil
}

// Writable reports whether every item can stand in a CoNLL-U column.
func (v *Vocabulary) Writable() bool {
	for id := range v.spans {
		if !Writable(v.Item(id)) {
			return false
		}
	}
	return true
}

// Writable reports whether a value can stand in a CoNLL-U column.
func Writable(value string) bool {
	return value != "" && !strings.ContainsAny(value, "\t\r\n")
}
