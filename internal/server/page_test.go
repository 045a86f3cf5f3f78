package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stemma/stemma"
)

func TestPageByKeyboard(t *testing.T) {
	b := openBrowser(t)
	r := start(t)
	downloads := t.TempDir()
	b.send("Browser.setDownloadBehavior", `{"behavior":"allow","downloadPath":%s}`, quote(downloads))
	b.resize(1200, 800)
	b.send("Page.navigate", `{"url":%q}`, r.url)
	b.await(`$(".drawing svg")`)

	forms := []string{markup, "<img/src/onerror=window.ran=1>", "</text></svg>&amp;", "dogs"}
	var text strings.Builder
	for i, form := range forms {
		text.WriteString(string(rune('1'+i)) + "\t" + form + strings.Repeat("\t_", 8) + "\n")
	}
	b.enter(text.String())
	expectEqual(t, b.eval(`$("#status").textContent`), "1 sentence · 4 words")
	expectEqual(t, b.eval(`$("h2 bdi").textContent`), strings.Join(forms, " "))
	expectEqual(t, b.eval(`$$("svg text[font-size='14']").map((e) => e.textContent).join(" ")`), strings.Join(forms, " "))
	b.await(`$("svg [stroke-dasharray]")`) // so small a model is in doubt

	download := func(selector, name string) string {
		b.tabTo(selector)
		b.press("Enter", 0)
		await(t, name, func() bool {
			info, err := os.Stat(filepath.Join(downloads, name))
			return err == nil && info.Size() > 0
		})
		return string(must(os.ReadFile(filepath.Join(downloads, name))))
	}
	want := infer(t, stemma.Options{Confidence: true}, stemma.CoNLLU, text.String(), asCoNLLU)
	expectEqual(t, download(".download button", "graph.conllu"), want)
	if svg := download(".download button + button", "graph.svg"); !strings.HasPrefix(svg, "<svg") || !strings.Contains(svg, "&lt;script&gt;") {
		t.Errorf("the download is\n%s", svg)
	}

	b.tabTo("#other")
	b.press("ArrowDown", 0)
	b.await(`$$(".reading").length === 2`)
	expectEqual(t, b.eval(`$$("h3").map((e) => e.textContent)`), "graph,<b>moves")
	b.await(`$(".badge.differs") && $$("svg text[font-weight=bold]").some((e) => e.textContent === "<script>")`)

	b.tabTo(".reading + .reading .show-words")
	b.press("Enter", 0)
	b.await(`$$("tbody tr").length === 4`)
	expectEqual(t, b.eval(`$("tbody tr").cells[1].textContent`), markup)

	b.tabTo(".show-moves")
	b.press("Enter", 0)
	b.await(`document.activeElement.type === "range"`)
	const state = `[".stack li", ".buffer li", "svg path"].map((s) => $$(".reading + .reading " + s).length)`
	expectEqual(t, b.eval(state), "1,4,0")
	b.press("ArrowRight", 0)
	expectEqual(t, b.eval(state), "2,3,0")
	expectEqual(t, b.eval(`$(".stack li:last-child").textContent`), markup)
	b.press("End", 0)
	expectEqual(t, b.eval(state), "1,0,4")

	expectEqual(t, b.eval(`[window.ran, $$("main script, main img, main b").length]`), ",0")
	b.resize(320, 640)
	expectEqual(t, b.eval(`document.documentElement.scrollWidth <= innerWidth`), "true")
	for _, url := range b.requests {
		if !strings.HasPrefix(url, r.url) && !strings.HasPrefix(url, "blob:"+r.url) {
			t.Errorf("the page asked for %s", url)
		}
	}
	expectEqual(t, strings.Join(b.complaints, "\n"), "")

	b.enter(strings.Replace(text.String(), "2", "<b>", 1))
	b.await(`$("#error").textContent.startsWith("text:2: ") && !$("#error").hidden && !$("#error b") && !$("article")`)

	// The policy is a second defence.
	b.eval(`document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"}))`)
	expectEqual(t, b.eval(`window.ran`), "undefined")
}
