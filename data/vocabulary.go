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
	"math/rand/v2"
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
	// slots finds items by linear probing. At most two thirds are used.
	slots []slot
}

type span struct{ start, end uint32 }

// A slot holds an item's key, and its number plus one. Most lookups touch nothing else, which
// matters because a network pushes the whole table out of the cache between batches.
type slot struct {
	key    [2]uint32
	number int32
}

// inlineBytes is the length of the longest item that is its own key.
const inlineBytes = 7

var (
	seed = maphash.MakeSeed()
	salt = rand.Uint64()
)

// keyOf returns a short item behind a 1 that marks its length, and for a long one a hash that no short one has.
func keyOf(item string) uint64 {
	if len(item) > inlineBytes {
		return maphash.String(seed, item) | 1<<63
	}
	key := uint64(1)
	for i := range len(item) {
		key = key<<8 | uint64(item[i])
	}
	return key
}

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

// find returns an item's key, and the slot that holds it or the empty one where it belongs.
func (v *Vocabulary) find(item string) (key [2]uint32, at *slot) {
	whole := keyOf(item)
	key = [2]uint32{uint32(whole), uint32(whole >> 32)}
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(whole^salt, golden)
	i, _ := bits.Mul64((high^low)*golden, uint64(len(v.slots)))
	for {
		at = &v.slots[i]
		if at.number == 0 || at.key == key && (len(item) <= inlineBytes || v.Item(int(at.number-1)) == item) {
			return key, at
		}
		if i++; i == uint64(len(v.slots)) {
			i = 0
		}
	}
}

// ID returns an item's number, or Unknown.
func (v *Vocabulary) ID(item string) int32 {
	if v.slots == nil {
		return Unknown
	}
	_, at := v.find(item)
	return at.number - 1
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
	if 3*v.Len() > 2*len(v.slots) {
		v.index(3 * v.Len())
	}
	v.place(v.Len() - 1)
	return int32(v.Len() - 1)
}

func (v *Vocabulary) index(slots int) {
	v.slots = make([]slot, slots)
	for id := range v.spans {
		v.place(id)
	}
}

func (v *Vocabulary) place(id int) {
	key, at := v.find(v.Item(id))
	*at = slot{key, int32(id + 1)}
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
	v.index(1 + 3*v.Len()/2)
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
