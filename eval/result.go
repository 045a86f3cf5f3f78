// Package eval scores parses against a gold standard: the metrics of the CoNLL 2018 shared task,
// breakdowns of the attachment scores, and the significance of a difference between two systems.
//
// The two sides are aligned by their characters, so they may differ in tokens and sentences.
// Punctuation counts, and relations are compared without their subtypes. Gold words whose
// HEAD is a gap, and the system words aligned with them, are left out of all that judges arcs.
package eval

import "encoding/json"

// A Metric counts the items on each side, and how many of them are right.
type Metric struct {
	Gold, System int
	// Correct counts the right ones among the gold items, and SystemCorrect among the system's.
	// They differ only in a Group, since the two sides may put one word in different groups.
	Correct, SystemCorrect int
}

// Precision is the percentage of the system's items that are right.
func (m Metric) Precision() float64 { return percent(m.SystemCorrect, m.System) }

// Recall is the percentage of the gold items that were found.
func (m Metric) Recall() float64 { return percent(m.Correct, m.Gold) }

// F1 is the harmonic mean of precision and recall, in percent.
func (m Metric) F1() float64 {
	if m.Correct == m.SystemCorrect { // this form rounds exactly as the official scorer does
		return percent(2*m.Correct, m.Gold+m.System)
	}
	return 2 * m.Precision() * m.Recall() / (m.Precision() + m.Recall())
}

// MarshalJSON gives precision, recall and f1.
func (m Metric) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
	}{m.Precision(), m.Recall(), m.F1()})
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * (float64(part) / float64(whole))
}

// count adds one item of a side.
func (m *Metric) count(side sideName, correct bool) {
	if side == goldSide {
		m.Gold++
		m.Correct += oneIf(correct)
	} else {
		m.System++
		m.SystemCorrect += oneIf(correct)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// A Result is the score of one system. Its JSON form holds the metrics alone, keyed by name.
type Result struct {
	Tokens, Sentences, Words            Metric
	UPOS, XPOS, UFeats, AllTags, Lemmas Metric
	UAS, LAS, CLAS, MLAS, BLEX          Metric
	// LS is label accuracy, whatever the head. UEM and LEM count the sentences
	// in which every head, or every head and label, is right.
	LS, UEM, LEM Metric
	// AlignedArcs counts the gold arcs whose word is aligned, and AlignedContentArcs those of them that end at content words.
	AlignedArcs, AlignedContentArcs int `json:"-"`

	// ByRelation has a group for each relation on either side, in alphabetical order.
	ByRelation []Group `json:"-"`
	// These have the same groups in every Result, some perhaps empty.
	// ByProjectivity has two: projective arcs, then non-projective ones.
	ByArcLength, BySentenceLength, ByDepth, ByProjectivity []Group `json:"-"`
	// Confusions are the cells of the label confusion matrix that are not zero,
	// the diagonal included, largest first.
	Confusions []Confusion `json:"-"`
	// PerSentence has an entry for each gold sentence, in order.
	PerSentence []SentenceCounts `json:"-"`
}

// A NamedMetric is a row of the table of scores.
type NamedMetric struct {
	Name   string
	Metric Metric
	// Aligned counts the gold items whose word is aligned. It is 0 for a metric that does not judge aligned words.
	Aligned int
}

// AlignedAccuracy is the percentage of the aligned items that are right.
func (m NamedMetric) AlignedAccuracy() float64 { return percent(m.Metric.Correct, m.Aligned) }

// Metrics lists the metrics in the official scorer's order, and then LS, UEM and LEM.
func (r *Result) Metrics() []NamedMetric {
	words, arcs, content := r.Words.Correct, r.AlignedArcs, r.AlignedContentArcs
	return []NamedMetric{
		{"Tokens", r.Tokens, 0}, {"Sentences", r.Sentences, 0}, {"Words", r.Words, 0},
		{"UPOS", r.UPOS, words}, {"XPOS", r.XPOS, words}, {"UFeats", r.UFeats, words}, {"AllTags", r.AllTags, words}, {"Lemmas", r.Lemmas, words},
		{"UAS", r.UAS, arcs}, {"LAS", r.LAS, arcs}, {"CLAS", r.CLAS, content}, {"MLAS", r.MLAS, content}, {"BLEX", r.BLEX, content},
		{"LS", r.LS, arcs}, {"UEM", r.UEM, 0}, {"LEM", r.LEM, 0},
	}
}

// A Group is one row of a breakdown. Recall is over the words that the gold trees
// put in the group, and precision over those that the system's trees put in it.
type Group struct {
	Name     string
	UAS, LAS Metric
}

// MarshalJSON gives name, the counts of gold and system words, UAS and LAS.
func (g Group) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name     string `json:"name"`
		Gold     int    `json:"gold"`
		System   int    `json:"system"`
		UAS, LAS Metric
	}{g.Name, g.LAS.Gold, g.LAS.System, g.UAS, g.LAS})
}

// A Confusion counts the aligned words that have one relation in the gold standard and one in the system's output.
type Confusion struct {
	Gold   string `json:"gold"`
	System string `json:"system"`
	Count  int    `json:"count"`
}

// SentenceCounts is a gold sentence's share of UAS and LAS.
type SentenceCounts struct {
	// Gold counts its arcs, and System the system's arcs to words that start within it.
	Gold, System int
	// UAS counts the right heads, and LAS the right heads with right labels.
	UAS, LAS int
}
