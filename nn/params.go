package nn

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/kernel"
)

// Params hands out a model's parameters by name. A model's constructor asks for
// each one, so the same code builds a model to train and a model from a file.
type Params struct {
	prefix string
	*paramSet
}

type paramSet struct {
	trainable bool
	seed      uint64
	stored    map[string]checkpoints.Tensor
	list      []*Param
	err       error
}

// NewParams returns parameters to train. They start at seeded random values,
// except where they overlap a tensor of the same name in start: rows and columns
// added to an earlier model begin fresh, and the rest carry on.
func NewParams(seed uint64, start []checkpoints.Tensor) *Params {
	p := LoadParams(start)
	p.trainable, p.seed = true, seed
	return p
}

// LoadParams returns read-only parameters that are exactly the given tensors.
func LoadParams(tensors []checkpoints.Tensor) *Params {
	return &Params{paramSet: &paramSet{stored: byName(tensors)}}
}

func byName(tensors []checkpoints.Tensor) map[string]checkpoints.Tensor {
	named := make(map[string]checkpoints.Tensor, len(tensors))
	for _, t := range tensors {
		named[t.Name] = t
	}
	return named
}

// Scope returns a view that puts name in front of the names that it is given.
func (p *Params) Scope(name string) *Params {
	return &Params{p.prefix + name + ".", p.paramSet}
}

// Err returns the first fault met while building. After one, the model must not be run.
func (p *Params) Err() error { return p.err }

// Require records a fault unless the condition holds, and returns the condition.
// Constructors check with it what a model file claims.
func (p *Params) Require(condition bool, what string) bool {
	if !condition && p.err == nil {
		p.err = fmt.Errorf("%s%s is not valid", p.prefix, what)
	}
	return condition
}

// Count returns the number of values in all the parameters.
func (p *Params) Count() int {
	count := 0
	for _, param := range p.list {
		count += param.rows * param.cols
	}
	return count
}

// Weights returns a matrix whose values start with the given standard deviation.
func (p *Params) Weights(name string, rows, cols int, deviation float64) *Param {
	return p.add(name, rows, cols, dense, deviation)
}

// Table returns a matrix whose rows are looked up, and updated, a few at a time.
func (p *Params) Table(name string, rows, cols int, deviation float64) *Param {
	return p.add(name, rows, cols, table, deviation)
}

// Frozen returns a table that is not trained. Its tensor must be among those that p was made from.
func (p *Params) Frozen(name string, rows, cols int) *Param {
	return p.add(name, rows, cols, frozen, 0)
}

func (p *Params) add(name string, rows, cols int, kind paramKind, deviation float64) *Param {
	param := &Param{name: p.prefix + name, rows: rows, cols: cols, kind: kind}
	p.list = append(p.list, param)
	stored := p.stored[param.name]
	if !p.trainable || kind == frozen {
		if p.Require(rows > 0 && stored.Rows == rows && stored.Cols == cols, name) {
			param.stored = stored
		}
		return param
	}
	param.values = kernel.NewMatrix(rows, cols)
	if deviation > 0 {
		hash := fnv.New64a()
		hash.Write([]byte(param.name))
		random := rand.New(rand.NewPCG(p.seed, hash.Sum64()))
		for i := range param.values.Data {
			param.values.Data[i] = float32(random.NormFloat64() * deviation)
		}
	}
	row := make([]float32, stored.Cols)
	for i := range min(rows, stored.Rows) {
		decodeRow(row, &stored, i)
		copy(param.values.Row(i), row)
	}
	return param
}

// Snapshot returns an exact copy of the values.
func (p *Params) Snapshot() []checkpoints.Tensor {
	return p.tensors(func(*Param) checkpoints.Element { return checkpoints.Float32 })
}

// Compact returns the values as a model for parsing stores them: tables in 8 bits, other matrices in 16.
func (p *Params) Compact() []checkpoints.Tensor {
	return p.tensors(func(param *Param) checkpoints.Element {
		if param.kind == table {
			return checkpoints.Int8
		}
		return checkpoints.Int16
	})
}

func (p *Params) tensors(element func(*Param) checkpoints.Element) []checkpoints.Tensor {
	tensors := make([]checkpoints.Tensor, len(p.list))
	for i, param := range p.list {
		if tensors[i] = param.stored; param.stored.Rows == 0 {
			tensors[i] = checkpoints.NewTensor(param.name, param.cols, element(param), param.values.Data)
		}
	}
	return tensors
}

// Restore sets the trained values from a snapshot.
func (p *Params) Restore(tensors []checkpoints.Tensor) error {
	named := byName(tensors)
	for _, param := range p.list {
		if param.kind == frozen {
			continue
		}
		if err := restore(param.values, named, param.name); err != nil {
			return err
		}
		param.changed()
	}
	return nil
}

func restore(values Matrix, named map[string]checkpoints.Tensor, name string) error {
	t := named[name]
	if t.Rows != values.Rows || t.Cols != values.Cols {
		return fmt.Errorf("no tensor %s of %d×%d values", name, values.Rows, values.Cols)
	}
	decode(values, &t)
	return nil
}
