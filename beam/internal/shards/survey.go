// Package shards divides input files into shards, parses them, and keeps the output folder true to the input.
// It knows Beam's file systems, but nothing of pipelines.
package shards

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/storage"
	"github.com/stemma/stemma/internal/files"
)

// MaxCount bounds the files of a job, and the shards of a file: more would not sort by name.
const MaxCount = 1_000_000

// maxCarriedBytes keeps a shard that carries its content well within what runners allow an element.
const maxCarriedBytes = 64 << 20

// A Shard is a range of an input file, with all else that decides its output.
type Shard struct {
	// File and Index number the file among the inputs, and the range within the file.
	File, Index   int
	Path, Format  string
	Start, Length int64
	FirstLine     int
	// Content and Model are digests.
	Content, Model string
}

func (s Shard) id() string { return fmt.Sprintf("%06d-%06d", s.File, s.Index) }

// A Survey divides files into shards.
type Survey struct {
	// Format is that of all files, or "" to tell by name and content.
	Format string
	Bytes  int64
	// Model is a digest.
	Model string
}

// Divide tells of each shard of a file. Beam's object stores cannot seek, and to read up to every range from the
// start would take quadratic time, so from those a shard comes with its content.
func (s Survey) Divide(ctx context.Context, number int, path string, found func(shard Shard, content []byte)) error {
	parts, err := s.parts(ctx, path)
	if err != nil {
		return err
	}
	return storage.Read(ctx, path, func(file io.Reader) error {
		_, seeks := file.(io.Seeker)
		for i, part := range parts {
			rest := &io.LimitedReader{R: file, N: math.MaxInt64}
			if i+1 < len(parts) {
				rest.N = parts[i+1].Start - part.Start
			}
			var content bytes.Buffer
			limit, source := rest.N, io.Reader(rest)
			if !seeks && i > 0 {
				source = io.MultiReader(io.TeeReader(io.LimitReader(rest, maxCarriedBytes), &content), rest)
			}
			digest, err := storage.Digest(source)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			length := limit - rest.N
			if length > maxCarriedBytes {
				content = bytes.Buffer{}
			}
			found(Shard{number, i, path, part.Format, part.Start, length, part.FirstLine, digest, s.Model}, content.Bytes())
		}
		return nil
	})
}

func (s Survey) parts(ctx context.Context, path string) (parts []stemma.Part, err error) {
	if files.IsCompressed(path) {
		return []stemma.Part{{FirstLine: 1, Format: s.Format}}, nil
	}
	err = storage.Read(ctx, path, func(file io.Reader) (err error) {
		parts, err = stemma.Source{Reader: file, Name: path, Format: s.Format}.Divide(s.Bytes)
		return err
	})
	if len(parts) > MaxCount {
		return nil, fmt.Errorf("%s: the file makes %d shards, and the limit is %d; raise --shard-bytes", path, len(parts), MaxCount)
	}
	return parts, err
}
