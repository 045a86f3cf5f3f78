package shards

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/storage"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/textio"
)

// Make sees to it that the folder holds a shard's results. It may be called again, even meanwhile,
// and then writes the same bytes. content is what the survey gave.
func (o Output) Make(ctx context.Context, parser *stemma.Parser, shard Shard, content []byte) (Counts, error) {
	id := shard.id()
	earlier, err := o.receipt(ctx, id)
	if err != nil {
		return Counts{}, err
	}
	switch complete, err := o.verify(ctx, id, earlier); {
	case earlier != nil && earlier.Shard != shard:
		return Counts{}, fmt.Errorf("%s: another job is writing to this folder", o.folder.Path(parts.of(id)))
	case err != nil:
		return Counts{}, err
	case complete:
		return earlier.Counts.Plus(Counts{Reused: 1}), nil
	}

	trees, faults := o.folder.NewDraft(ctx), o.folder.NewDraft(ctx)
	defer trees.Discard()
	defer faults.Discard()
	if _, err := trees.Write(nil); err != nil { // a shard without sentences has a part too
		return Counts{}, err
	}
	r := results{shard: shard, trees: conllu.NewWriter(trees), faults: bufio.NewWriter(faults), counts: Counts{Shards: 1}}
	if err := shard.read(ctx, content, func(stored io.Reader) error { return r.parse(ctx, parser, stored) }); err != nil {
		return Counts{}, err
	}
	digests := map[naming]string{parts: trees.Digest(), rejects: faults.Digest()}
	if err := storage.Save(ctx, o.folder, storage.Private+receipts.of(id), receipt{shard, digests, r.counts}); err != nil {
		return Counts{}, err
	}
	if err := faults.Publish(rejects.of(id)); err != nil {
		return Counts{}, err
	}
	return r.counts, trees.Publish(parts.of(id))
}

func (s Shard) read(ctx context.Context, content []byte, read func(io.Reader) error) error {
	if len(content) > 0 {
		return read(bytes.NewReader(content))
	}
	return storage.Read(ctx, s.Path, func(file io.Reader) error {
		if err := storage.Skip(file, s.Start); err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		return read(&checkedReader{source: io.LimitReader(file, s.Length), hash: sha256.New(), want: s.Content})
	})
}

// A checkedReader ends in io.EOF only if it has given the very bytes that were surveyed.
type checkedReader struct {
	source io.Reader
	hash   hash.Hash
	want   string
	err    error
}

func (c *checkedReader) Read(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.source.Read(p)
		c.hash.Write(p[:n])
		if errors.Is(c.err, io.EOF) && hex.EncodeToString(c.hash.Sum(nil)) != c.want {
			c.err = errors.New("the file changed while the job ran; start the job again")
		}
	}
	return n, c.err
}

// results gathers the output of one shard.
type results struct {
	shard  Shard
	trees  *conllu.Writer
	faults *bufio.Writer
	counts Counts
}

// parse fails only if trying again could help. A fault in the content is a reject.
func (r *results) parse(ctx context.Context, parser *stemma.Parser, stored io.Reader) error {
	content, fault := files.Unpack(r.shard.Path, stored)
	if fault == nil {
		fault = parser.Stream(ctx, stemma.Source{
			Reader:    content,
			Name:      r.shard.Path,
			Format:    r.shard.Format,
			FirstLine: r.shard.FirstLine,
			IDs:       &stemma.Numbering{Prefix: fmt.Sprintf("%d-%d-", r.shard.File, r.shard.Index)},
			Skip:      r.reject,
		}, r.write)
		if _, inContent := errors.AsType[*textio.Error](fault); fault != nil && !inContent && !errors.Is(fault, files.ErrDamaged) {
			return fault
		}
	}
	// What looks like damage may have been a failure to read.
	if _, err := io.Copy(io.Discard, stored); err != nil {
		return fmt.Errorf("%s: %w", r.shard.Path, err)
	}
	if fault != nil {
		r.reject(fmt.Errorf("%w (the rest of this shard was not read)", fault))
		r.counts.Truncated++
	}
	return cmp.Or(r.trees.Flush(), r.faults.Flush())
}

func (r *results) reject(fault error) {
	r.counts.Rejects++
	fmt.Fprintln(r.faults, textio.Printable(fault.Error())) // Flush returns any error
}

func (r *results) write(sentences []*stemma.Sentence) error {
	for _, sentence := range sentences {
		if sentence.Unreadable != "" {
			continue
		}
		r.counts.Add(sentence, r.shard.Index == 0 && r.counts.Sentences == 0)
		if err := r.trees.Write(sentence); err != nil {
			return err
		}
	}
	return nil
}
