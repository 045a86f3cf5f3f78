package edit

import "testing"

func TestScriptsCarryOverToOtherWords(t *testing.T) {
	for _, c := range [][4]string{
		{"walked", "walk", "Jumped", "jump"},
		{"carries", "carry", "flies", "fly"},
		{"gemacht", "machen", "gesagt", "sagen"},
		{"McCoys", "McCoy", "iPads", "iPad"},
		{"PARIS", "Paris", "ÉVIAN", "Évian"},
		{"ışıkları", "ışık", "çocukları", "çocuk"},
		{"a,b", "1,a,", "c,d", "1,c,"},
	} {
		script, ok := Parse(Between(c[0], c[1]).String())
		if own, other := script.Apply(c[0]), script.Apply(c[2]); !ok || own != c[1] || other != c[3] {
			t.Errorf("%v gives %q and %q", c, own, other)
		}
	}
}

func TestScriptFitsOnlyWhatItLeavesSomethingOf(t *testing.T) {
	if script := Between("walking", "walk"); script.Fits(3) || !script.Fits(4) {
		t.Errorf("%v fits the wrong lengths", script)
	}
}

func TestParseRefusesDamagedScripts(t *testing.T) {
	for _, text := range []string{"", "0,0,0", "9,0,0,0,", "0,-1,0,0,", "0,0,0,5,ab"} {
		if _, ok := Parse(text); ok {
			t.Errorf("%q was accepted", text)
		}
	}
}
