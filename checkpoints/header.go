package checkpoints

import "strings"

// A Header describes a model. It can be read without the rest of the file.
type Header struct {
	// Format is the file's format version. Reading fills it in.
	Format int `msgpack:"-" json:"format"`
	// Parser is the kind of parser, as `train --parser` names it.
	Parser string `msgpack:"parser" json:"parser"`
	// Unfinished marks a training checkpoint.
	Unfinished bool `msgpack:"unfinished" json:"unfinished"`
	// GoldTags says that the parser reads tags instead of predicting them.
	GoldTags bool `msgpack:"gold_tags" json:"gold_tags"`
	// Predicts lists what the model fills in: "tokens" and CoNLL-U column names.
	Predicts []string `msgpack:"predicts" json:"predicts"`
	// Labels are the relations that it can assign, the root's first.
	Labels   []string  `msgpack:"labels" json:"labels"`
	Sizes    []Size    `msgpack:"sizes" json:"sizes"`
	Data     []Source  `msgpack:"data" json:"data"`
	Settings []Setting `msgpack:"settings" json:"settings"`
	// DevScores are F1 scores in percent on the dev data, with its words given.
	DevScores []Score `msgpack:"dev_scores" json:"dev_scores"`
}

// A Size is one dimension or count of a model.
type Size struct {
	Name  string `msgpack:"name" json:"name"`
	Value int    `msgpack:"value" json:"value"`
}

// A Source is a file that a model was trained or tuned on.
type Source struct {
	// Role is "train", "dev", "vectors" or "raw".
	Role string `msgpack:"role" json:"role"`
	// Name is the file's base name: a model never gives away its maker's folders.
	Name      string `msgpack:"name" json:"name"`
	Sentences int    `msgpack:"sentences" json:"sentences"`
	Words     int    `msgpack:"words" json:"words"`
}

// A Setting is one choice that training ran with.
type Setting struct {
	Name  string `msgpack:"name" json:"name"`
	Value string `msgpack:"value" json:"value"`
}

// A Score is a named metric.
type Score struct {
	Name  string  `msgpack:"name" json:"name"`
	Value float64 `msgpack:"value" json:"value"`
}

// FormatSettings returns the settings as they are typed on the command line.
func (h *Header) FormatSettings() string {
	flags := make([]string, len(h.Settings))
	for i, setting := range h.Settings {
		flags[i] = "--" + setting.Name + "=" + setting.Value
	}
	return strings.Join(flags, " ")
}
