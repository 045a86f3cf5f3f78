// Package data holds what training needs of a treebank: its sentences, vocabularies and batches.
package data

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Unknown is the number of an item that a vocabulary lacks.
const Unknown = -1

// A Vocabulary numbers strings from 0. The zero value is empty.
type Vocabulary struct {
	items []string
	ids   map[string]int32
}

// Len returns the number of items.
func (v *Vocabulary) Len() int { return len(v.items) }

// Items returns the items in order. The caller must not change them.
func (v *Vocabulary) Items() []string { return v.items }

// Item returns the item with the given number.
func (v *Vocabulary) Item(id int) string { return v.items[id] }

// ID returns an item's number, or Unknown.
func (v *Vocabulary) ID(item string) int32 {
	if id, ok := v.ids[item]; ok {
		return id
	}
	return Unknown
}

// BytesID is ID for an item held in bytes.
func (v *Vocabulary) BytesID(item []byte) int32 {
	if id, ok := v.ids[string(item)]; ok {
		return id
	}
	return Unknown
}

// Add returns an item's number, giving it the next one if it is new.
func (v *Vocabulary) Add(item string) int32 {
	if id := v.ID(item); id != Unknown {
		return id
	}
	if v.ids == nil {
		v.ids = map[string]int32{}
	}
	item = strings.Clone(item)
	v.ids[item] = int32(len(v.items))
	v.items = append(v.items, item)
	return int32(len(v.items) - 1)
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
func (v *Vocabulary) MarshalBinary() ([]byte, error) {
	encoded := []byte{}
	for _, item := range v.items {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(item))), item...)
	}
	return encoded, nil
}

// UnmarshalBinary reads what MarshalBinary returned.
func (v *Vocabulary) UnmarshalBinary(encoded []byte) error {
	text := string(encoded)
	items := make([]string, 0, len(encoded)/8)
	for at := 0; at < len(encoded); {
		length, width := binary.Uvarint(encoded[at:])
		if at += width; width <= 0 || length > uint64(len(encoded)-at) {
			return errors.New("a vocabulary is malformed")
		}
		items = append(items, text[at:at+int(length)])
		at += int(length)
	}
	v.items, v.ids = items, make(map[string]int32, len(items))
	for id, item := range items {
		v.ids[item] = int32(id)
	}
	return nil
}

// Writable reports whether every item can stand in a CoNLL-U column.
func (v *Vocabulary) Writable() bool {
	return !slices.ContainsFunc(v.items, func(item string) bool { return !Writable(item) })
}

// Writable reports whether a value can stand in a CoNLL-U column.
func Writable(value string) bool {
	return value != "" && !strings.ContainsAny(value, "\t\r\n")
}
