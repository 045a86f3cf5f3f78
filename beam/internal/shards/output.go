package shards

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stemma/stemma/beam/internal/storage"
	"github.com/stemma/stemma/internal/parallel"
)

// A naming is the pattern of one kind of file, with a star for the shard's id.
type naming string

const (
	parts    naming = "part-*.conllu"
	rejects  naming = "rejects-*.txt"
	receipts naming = "receipt-*.json"

	// totalsFile exists only when all shards do.
	totalsFile = storage.Private + "totals.json"

	// requests is how many files are looked at together, since an object store is slow to answer each.
	requests = 16
)

func (n naming) of(id string) string { return strings.Replace(string(n), "*", id, 1) }

func (n naming) id(name string) string {
	prefix, suffix, _ := strings.Cut(string(n), "*")
	return strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix)
}

// A receipt says what a shard's files were made from, and proves that they are the job's own.
// It is written before them and removed after them.
type receipt struct {
	Shard Shard
	// Digests has one for each file that the shard has.
	Digests map[naming]string
	Counts  Counts
}

// An Output is the folder of a job's results.
type Output struct{ folder *storage.Folder }

// WithOutput calls use with the output folder at an absolute path.
func WithOutput(ctx context.Context, path string, use func(Output) error) error {
	folder, err := storage.OpenFolder(ctx, path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return use(Output{folder})
}

// IsResult reports whether a file is named like a result.
func IsResult(path string) bool {
	return slices.ContainsFunc([]naming{parts, rejects}, func(n naming) bool {
		matches, _ := filepath.Match(string(n), filepath.Base(path))
		return matches
	})
}

func (o Output) foreign(name string) error {
	return fmt.Errorf("%s: stemma-beam did not write this file, or it has changed since; move it, or choose another --output", o.folder.Path(name))
}

// Begin refuses a folder that has results from elsewhere, and marks it as unfinished.
func (o Output) Begin(ctx context.Context) error {
	known, err := o.ids(ctx)
	if err != nil {
		return err
	}
	for _, kind := range []naming{parts, rejects} {
		names, err := o.folder.List(ctx, string(kind))
		if err != nil {
			return err
		}
		for _, name := range names {
			if !known[kind.id(name)] {
				return o.foreign(name)
			}
		}
	}
	return o.folder.Remove(ctx, totalsFile)
}

// ids returns those of the shards that have a receipt.
func (o Output) ids(ctx context.Context) (map[string]bool, error) {
	names, err := o.folder.List(ctx, storage.Private+string(receipts))
	ids := map[string]bool{}
	for _, name := range names {
		ids[receipts.id(name)] = true
	}
	return ids, err
}

func (o Output) receipt(ctx context.Context, id string) (*receipt, error) {
	return storage.Load[receipt](ctx, o.folder, storage.Private+receipts.of(id))
}

// verify reports whether all the files on a receipt are there, and fails if any there is not as the receipt says.
func (o Output) verify(ctx context.Context, id string, r *receipt) (complete bool, err error) {
	complete = r != nil
	for _, kind := range []naming{parts, rejects} {
		var want string
		if r != nil {
			want = r.Digests[kind]
		}
		switch got, err := o.folder.Digest(ctx, kind.of(id)); {
		case err != nil:
			return false, err
		case got != "" && got != want:
			return false, o.foreign(kind.of(id))
		case got != want:
			complete = false
		}
	}
	return complete, nil
}

// RemoveStale removes the results of all shards but the planned ones. If any is not the job's own, it removes none.
func (o Output) RemoveStale(ctx context.Context, planned map[Shard]bool) error {
	known, err := o.ids(ctx)
	if err != nil {
		return err
	}
	ids := slices.Sorted(maps.Keys(known))
	stale := make([]bool, len(ids))
	err = parallel.Each(requests, len(ids), func(_, i int) error {
		r, err := o.receipt(ctx, ids[i])
		if stale[i] = r != nil && !planned[r.Shard]; stale[i] {
			_, err = o.verify(ctx, ids[i], r)
		}
		return err
	})
	if err != nil {
		return err
	}
	err = parallel.Each(requests, len(ids), func(_, i int) (err error) {
		for _, name := range []string{parts.of(ids[i]), rejects.of(ids[i]), storage.Private + receipts.of(ids[i])} {
			if stale[i] && err == nil {
				err = o.folder.Remove(ctx, name)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return o.folder.RemoveDrafts(ctx)
}

// Finish marks the folder as finished.
func (o Output) Finish(ctx context.Context, totals Counts) error {
	return storage.Save(ctx, o.folder, totalsFile, totals)
}

// Totals returns what Finish was given, or nil if the folder is unfinished.
func (o Output) Totals(ctx context.Context) (*Counts, error) {
	return storage.Load[Counts](ctx, o.folder, totalsFile)
}
