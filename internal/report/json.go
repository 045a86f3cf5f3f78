package report

import (
	"encoding/json"
	"fmt"

	"github.com/stemma/stemma/eval"
)

// MarshalJSON gives one object: the metrics by name, each breakdown as "by_" and its name, and "confusion".
func (s Scores) MarshalJSON() ([]byte, error) {
	object, err := json.Marshal(s.Result)
	for _, by := range s.By {
		if err == nil {
			object, err = addList(object, "by_"+by.Name, by.groups(s.Result))
		}
	}
	if s.Confusion && err == nil {
		return addList(object, "confusion", s.Result.Confusions)
	}
	return object, err
}

// addList adds a member to the end of an encoded object that has some.
func addList[Item eval.Group | eval.Confusion](object []byte, key string, items []Item) ([]byte, error) {
	list, err := json.Marshal(append([]Item{}, items...))
	return fmt.Appendf(object[:len(object)-1], ",%q:%s}", key, list), err
}

// A jsonSystem has null for what is not known of a file.
type jsonSystem struct {
	Name           string   `json:"name"`
	Parser         *string  `json:"parser"`
	GoldTags       *bool    `json:"gold_tags"`
	WordsPerSecond *float64 `json:"words_per_second"`
	ModelBytes     *int64   `json:"model_bytes"`
	Scores         Scores   `json:"scores"`
}

// MarshalJSON gives the test set, every score of every system, and the difference of each pair.
func (c *Comparison) MarshalJSON() ([]byte, error) {
	systems := make([]jsonSystem, len(c.systems))
	for i, system := range c.systems {
		s := &systems[i]
		s.Name, s.Scores = system.Name, Scores{system.result, Breakdowns(), true}
		if m := system.Model; m != nil {
			s.Parser, s.GoldTags, s.WordsPerSecond, s.ModelBytes = &m.Parser, &m.GoldTags, &m.WordsPerSecond, &m.Bytes
		}
	}
	return json.Marshal(struct {
		Test      string       `json:"test"`
		Sentences int          `json:"sentences"`
		Words     int          `json:"words"`
		Systems   []jsonSystem `json:"systems"`
		Pairs     []pair       `json:"pairs"`
	}{c.test, len(c.gold), c.words(), systems, append([]pair{}, c.pairs...)})
}
