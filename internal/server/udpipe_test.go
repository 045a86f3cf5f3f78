package server

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
)

const allSteps = "tokenizer=normalized_spaces&tagger&parser"

var asCoNLLU = (*stemma.Sentence).Append

func TestModels(t *testing.T) {
	r := start(t)
	expectEqual(t, r.get("/models").body, `{"models":{"\u003cb\u003emoves":["tokenizer","tagger","parser"],`+
		`"graph":["tokenizer","tagger","parser"],"tagged":["parser"]},"default_model":"graph"}`+"\n")
	for name, want := range map[string]string{"": "graph", "g": "graph", "<b>moves": "<b>moves"} {
		expectEqual(t, decode[struct{ Model string }](t, r.postForm("model="+url.QueryEscape(name), "")).Model, want)
	}
	if _, err := New(Config{Models: []Model{{Name: "a"}, {Name: "a"}}}); err == nil {
		t.Error("two models took one name")
	}
}

func TestEachWayOfSendingParameters(t *testing.T) {
	r := start(t)
	const text = "Zoë & I saw \"100%\"; we\\left.\r\n\r\nIt rained."
	want := infer(t, stemma.Options{Offsets: true}, stemma.Text, text, asCoNLLU)
	query := "tokenizer=ranges;normalized_spaces&tagger=&parser&input=conllu"
	expectEqual(t, result(t, r.get("/process?"+query+"&data="+url.QueryEscape(text))), want)
	expectEqual(t, result(t, r.postForm(query, text)), want)

	// The parts are as Python's email package writes them for UDPipe's client, and as curl uploads a file.
	part := func(disposition, value string) string {
		return "--==7==\r\nContent-Type: text/plain; charset=\"utf-8\"\r\nMIME-Version: 1.0\r\nContent-Disposition: form-data; " +
			disposition + "\r\nContent-Transfer-Encoding: 8bit\r\n\r\n" + value + "\r\n"
	}
	body := part(`name="data"; filename="a.txt"`, text) + part(`name="tokenizer"`, "normalized_spaces;ranges") + part(`name="tagger"`, "")
	const multipart = `multipart/form-data; boundary="==7=="`
	expectEqual(t, result(t, r.post("/process?parser", body+"--==7==--\r\n", "Content-Type", multipart)), want)
	expect(t, r.post("/process", body, "Content-Type", multipart), http.StatusBadRequest, "not valid multipart")
}

func TestOnlyTheNamedStepsRun(t *testing.T) {
	r := start(t)
	const given = "# note\n1\tDogs\tl\tU\tX\tF=1\t2\td\t_\tM\n2\tbark\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
	expectEqual(t, result(t, r.postForm("", given)), given)
	expectEqual(t, result(t, r.postForm("tagger=none&parser=none", given)), given)
	for steps, options := range map[string]stemma.Options{"tagger": {SkipArcs: true}, "parser": {SkipTags: true}, "tagger&parser": {}} {
		expectEqual(t, result(t, r.postForm(steps, given)), infer(t, options, stemma.CoNLLU, given, asCoNLLU))
	}
	expectEqual(t, result(t, r.postForm("tokenizer=presegmented;ranges", "é\nb\n")),
		"# sent_id = 1\n# text = é\n1\té\t_\t_\t_\t_\t_\t_\t_\tTokenRange=0:1|SpacesAfter=\\n\n\n"+
			"# sent_id = 2\n# text = b\n1\tb\t_\t_\t_\t_\t_\t_\t_\tTokenRange=2:3|SpacesAfter=\\n\n\n")
}

func TestHorizontalAndVertical(t *testing.T) {
	r := start(t)
	const quoted = `a """" ","` + "\nb c\n"
	for _, c := range []struct{ formats, data, want string }{
		{"input=horizontal&output=vertical", " New\u00a0York\t is\r\n\r\n# _", "New York\nis\n\n#\n_\n\n"},
		{"input=vertical&output=horizontal&tagger&parser", "\nNew York\tPROPN\r\nis\r\n\r\n\n#", "New\u00a0York is\n#\n"},
		{"input=horizontal&output=vertical", "\"a\"\u00a0 \u00a0 b", "\"a\"\nb\n\n"},
		{"input=horizontal&tagger&parser", quoted, infer(t, stemma.Options{}, stemma.Tokens, quoted, asCoNLLU)},
		{"input=horizontal&output=horizontal", strings.Repeat("a b\n", 3000), strings.Repeat("a b\n", 3000)},
	} {
		expectEqual(t, result(t, r.postForm(c.formats, c.data)), c.want)
	}
}

func TestSpacesRebuildTheText(t *testing.T) {
	r := start(t)
	unescape := strings.NewReplacer(`\s`, " ", `\t`, "\t", `\r`, "\r", `\n`, "\n", `\p`, "|", `\\`, `\`, `\u000C`, "\f")
	for _, text := range []string{"\n  I don't\tknow,  Zoë.\r\n\r\nA|B\u00a0c\fd", "Yes. ", strings.Repeat("We left,\nand  so on. ", 1000)} {
		var rebuilt strings.Builder
		reader := conllu.NewReader(strings.NewReader(result(t, r.postForm("tokenizer", text))), "result")
		for sentence, err := reader.Read(); err == nil; sentence, err = reader.Read() {
			for token := range sentence.Tokens() {
				before, _ := conllu.MiscValue(token.Misc, "SpacesBefore")
				after, given := conllu.MiscValue(token.Misc, "SpacesAfter")
				if !given && token.SpaceAfter() {
					after = " "
				}
				rebuilt.WriteString(unescape.Replace(before) + token.Form + unescape.Replace(after))
			}
		}
		expectEqual(t, rebuilt.String(), text)
	}

	sentence := &stemma.Sentence{
		Words:  []stemma.Word{conllu.NewWord("de"), conllu.NewWord("le"), conllu.NewWord("1 000")},
		Ranges: []conllu.Range{{First: 1, Last: 2, Form: "du"}},
	}
	(&spaces{rest: "du  1\n000 "}).record(sentence)
	expectEqual(t, sentence.Ranges[0].Misc+" "+sentence.Words[0].Misc+" "+sentence.Words[2].Misc, `SpacesAfter=\s\s _ SpacesInToken=1\n000`)
}

func TestFaultsAreNamed(t *testing.T) {
	r := start(t)
	const row = "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
	for _, c := range []struct{ parameters, data, want string }{
		{"model=../graph.model", "", `"../graph.model" is not loaded`},
		{"tokenizer=ranges;joint_with_parsing", "", `tokenizer option "joint_with_parsing"`},
		{"tagger=templates=x", "", `tagger option "templates"`},
		{"parser=beam_search=5", "", `parser option "beam_search"`},
		{"input=generic_tokenizer", "", `input format "generic_tokenizer"`},
		{"output=matxin", "", `output format "matxin"`},
		{"output=conllu=v1", "", `output option "v1"`},
		{"model=tagged&tokenizer", "", "has no tokenizer"},
		{"model=tagged&tagger", "", "has no tagger"},
		{"model=tagged&parser&input=vertical", "a", "needs tagged CoNLL-U"},
		{"model=tagged&parser", row, "data:1: word 1 has no UPOS"},
		{"x=5%", "", "not URL-encoded"},
		{"tokenizer", "a\n\xff", "data:2: invalid UTF-8"},
		{"parser", "Some prose.", "data:1: "},
		// These lie beyond the part of an answer that is held back.
		{"", strings.Repeat(row, 20000) + "2\tb\n", "data:40001: "},
		{"input=horizontal", strings.Repeat("a\n", 20000) + strings.Repeat("a ", 5001), "data:20001: the sentence is longer"},
		{"tokenizer=presegmented", strings.Repeat("a\n", 9000) + strings.Repeat("a ", 5001), "data:9001: the sentence has 5001 words"},
	} {
		got := r.postForm(c.parameters, c.data)
		expect(t, got, http.StatusBadRequest, c.want)
		expectEqual(t, got.Header.Get("Content-Type"), plainText)
	}
	expect(t, r.get("/process?tokenizer"), http.StatusBadRequest, "data is missing")
	expect(t, r.post("/process", "{}", "Content-Type", jsonType), http.StatusBadRequest, "Content-Type must be")
}

func TestConcurrentAnswersAreTheLibrarys(t *testing.T) {
	r := start(t)
	var clients sync.WaitGroup
	for i := range 32 {
		text := fmt.Sprintf("Client %d sees%s dogs.", i, strings.Repeat(" big", i))
		if i == 0 {
			text = strings.Repeat("The dog saw a cat in the garden.\n\n", 1500) // its answer is streamed
		}
		want := infer(t, stemma.Options{}, stemma.Text, text, asCoNLLU)
		clients.Go(func() { expectEqual(t, result(t, r.postForm(allSteps, text)), want) })
	}
	clients.Wait()
}
