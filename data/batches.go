package data

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// Sizes returns the number of words in each sentence.
func Sizes(sentences []*conllu.Sentence) []int {
	sizes := make([]int, len(sentences))
	for i, sentence := range sentences {
		sizes[i] = len(sentence.Words)
	}
	return sizes
}

// CountWords returns the number of words in all the sentences.
func CountWords(sentences []*conllu.Sentence) int {
	words := 0
	for _, sentence := range sentences {
		words += len(sentence.Words)
	}
	return words
}

// lengthNoise mixes sentences of different lengths enough for each batch to be a fair sample.
const lengthNoise = 0.5

// Batches deals the examples, given by their sizes, into shuffled batches of about the given number of words.
// Examples in a batch have similar sizes, which keeps the recurrent products wide.
func Batches(sizes []int, words int, random *rand.Rand) [][]int {
	order, keys := make([]int, len(sizes)), make([]float64, len(sizes))
	total := 0
	for i, size := range sizes {
		order[i], keys[i] = i, float64(size)*(1+lengthNoise*random.NormFloat64())
		total += size
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	count := max(1, (total+words/2)/words)
	var batches [][]int
	start, dealt := 0, 0
	for i, example := range order {
		if dealt += sizes[example]; dealt*count >= total*(len(batches)+1) || i == len(order)-1 {
			batches = append(batches, order[start:i+1])
			start = i + 1
		}
	}
	random.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}

func shorterFirst(a, b *conllu.Sentence) int { return len(a.Words) - len(b.Words) }

// ByLength sorts the sentences by length and cuts them into batches of at most the given
// number of words. A longer sentence is a batch by itself.
func ByLength(sentences []*conllu.Sentence, words int) [][]*conllu.Sentence {
	return ByLengthUpTo(sentences, words, words)
}

// narrowBatch is the fewest sentences whose steps make an efficient product.
const narrowBatch = 4

// ByLengthUpTo is ByLength, but lets a batch of a few long sentences grow to mostWords.
func ByLengthUpTo(sentences []*conllu.Sentence, words, mostWords int) [][]*conllu.Sentence {
	sorted := slices.Clone(sentences)
	slices.SortStableFunc(sorted, shorterFirst)
	var batches [][]*conllu.Sentence
	start, size := 0, 0
	for i, sentence := range sorted {
		limit := words
		if i-start+1 < narrowBatch {
			limit = mostWords
		}
		if size += len(sentence.Words); i == len(sorted)-1 || size+len(sorted[i+1].Words) > limit {
			batches = append(batches, sorted[start:i+1])
			start, size = i+1, 0
		}
	}
	return batches
}

// Pick appends the listed sentences to dst.
func Pick(dst, sentences []*conllu.Sentence, indexes []int) []*conllu.Sentence {
	for _, i := range indexes {
		dst = append(dst, sentences[i])
	}
	return dst
}

// Clone returns copies of the sentences, to annotate.
func Clone(sentences []*conllu.Sentence) []*conllu.Sentence {
	clones := make([]*conllu.Sentence, len(sentences))
	for i, sentence := range sentences {
		clones[i] = sentence.Clone()
	}
	return clones
}
