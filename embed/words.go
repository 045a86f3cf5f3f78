package embed

import (
	"strings"

	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

// cachedForms bounds the forms whose vectors one goroutine keeps between batches.
const cachedForms = 5000

// wordVectors gives each word of a batch the vector of its form, computing each form's only once.
// Outside training the vectors are kept from batch to batch.
type wordVectors struct {
	training bool
	forms    formBatch
	computed *nn.Value
	// known and hidden find a form's row: in computed while training, and otherwise in cache.
	known, hidden map[string]int32
	cache         nn.Matrix
	// all holds a row for each form, and rows says which one each word has.
	all  *nn.Value
	rows []int32
}

func newWordVectors(g *nn.Graph, weights *lexical) *wordVectors {
	w := &wordVectors{training: g.Training(), forms: formBatch{lexical: weights}, known: map[string]int32{}, hidden: map[string]int32{}}
	w.computed = w.forms.forward(g)
	if w.all = w.computed; !w.training {
		w.all = g.Input(&w.cache, w.computed.Cols())
	}
	return w
}

func (w *wordVectors) reset() {
	// A batch that was begun but never finished has left forms without vectors.
	if w.training || len(w.known) > cachedForms || len(w.known) != w.cache.Rows {
		clear(w.known)
		clear(w.hidden)
		w.cache.Rows = 0
	}
	w.forms.reset()
	w.rows = w.rows[:0]
}

// add appends a word.
func (w *wordVectors) add(form string, v veil) {
	if len(form) > maxFormBytes {
		form = canonical(form)
	}
	rows, hide := w.known, v.hidesWord(w.forms.spec, form)
	if hide {
		rows = w.hidden
	}
	row, ok := rows[form]
	if !ok {
		row = int32(w.cache.Rows + w.forms.len())
		rows[strings.Clone(form)] = row
		w.forms.add(form, hide, v)
	}
	w.rows = append(w.rows, row)
}

// finish readies the batch, and outside training computes the vectors of the forms that are new.
func (w *wordVectors) finish() {
	w.forms.finish()
	if w.training || w.forms.len() == 0 {
		return
	}
	fresh, kept := w.computed.Eval(), w.cache.Rows
	if rows := kept + fresh.Rows; rows*fresh.Cols > len(w.cache.Data) {
		// Two steps of growth: little for a short job, and no garbage from doubling for a long one.
		room := 4 * rows
		if room > cachedForms/4 {
			room = max(rows, cachedForms) + cachedForms/8
		}
		grown := kernel.NewMatrix(room, fresh.Cols)
		copy(grown.Data, w.cache.Data[:kept*fresh.Cols])
		w.cache = grown
	}
	w.cache.Rows = kept + fresh.Rows
	copy(w.cache.Data[kept*fresh.Cols:], fresh.Data)
}
