package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stemma/stemma/internal/testenv"
)

// A browser is one tab of a headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	pipe     *os.File
	messages *bufio.Reader
	session  string
	count    int
	// requests are the URLs that the tab has asked for, and complaints what its console has shown.
	requests, complaints []string
}

func quote(text string) string { return string(must(json.Marshal(text))) }

func openBrowser(t *testing.T) *browser {
	chromium := exec.Command(testenv.Program(t, "chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // it does not start as root otherwise
	}
	pipe := func() (from, to *os.File) {
		from, to, err := os.Pipe()
		return from, must(to, err)
	}
	theirCommands, commands := pipe()
	messages, theirMessages := pipe()
	chromium.ExtraFiles = []*os.File{theirCommands, theirMessages}
	chromium.Stderr = &strings.Builder{} // Wait then waits for its children too
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	theirCommands.Close()
	theirMessages.Close()
	t.Cleanup(func() {
		commands.Close() // which makes it quit
		_ = chromium.Wait()
		messages.Close()
	})
	b := &browser{t: t, commands: commands, pipe: messages, messages: bufio.NewReader(messages)}
	target := unmarshal[struct{ TargetID string }](b.send("Target.createTarget", `{"url":"about:blank"}`)).TargetID
	b.session = unmarshal[struct{ SessionID string }](b.send("Target.attachToTarget", `{"flatten":true,"targetId":%q}`, target)).SessionID
	for _, domain := range []string{"Network", "Log", "Runtime"} {
		b.send(domain+".enable", "{}")
	}
	return b
}

func (b *browser) send(method, parameters string, args ...any) json.RawMessage {
	b.t.Helper()
	b.count++
	_ = b.pipe.SetReadDeadline(time.Now().Add(time.Minute))
	fmt.Fprintf(b.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", b.count, b.session, method, fmt.Sprintf(parameters, args...))
	for {
		raw, err := b.messages.ReadBytes(0)
		if err != nil {
			b.t.Fatalf("%s: %v", method, err)
		}
		message := unmarshal[struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}](raw[:len(raw)-1])
		switch {
		case message.Error != nil:
			b.t.Fatalf("%s: %s", method, message.Error)
		case message.ID == b.count:
			return message.Result
		case message.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, unmarshal[struct{ Request struct{ URL string } }](message.Params).Request.URL)
		case message.Method == "Log.entryAdded", message.Method == "Runtime.exceptionThrown":
			b.complaints = append(b.complaints, string(message.Params))
		}
	}
}

// eval returns the value of an expression, in which $ and $$ find elements, as a string.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	script := "{ const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)]; String(" + expression + ") }"
	answer := b.send("Runtime.evaluate", `{"expression":%s}`, quote(script))
	return unmarshal[struct{ Result struct{ Value string } }](answer).Result.Value
}

func (b *browser) await(condition string) {
	b.t.Helper()
	await(b.t, condition, func() bool { return b.eval("Boolean("+condition+")") == "true" })
}

func (b *browser) resize(width, height int) {
	b.send("Emulation.setDeviceMetricsOverride", `{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":false}`, width, height)
}

const control = 2 // among the modifiers of a key

func (b *browser) press(key string, modifiers int) {
	code := map[string]int{"Tab": 9, "Enter": 13, "End": 35, "ArrowRight": 39, "ArrowDown": 40}[key]
	text := map[string]string{"Enter": "\r"}[key]
	for _, kind := range []string{"keyDown", "keyUp"} {
		b.send("Input.dispatchKeyEvent", `{"type":%q,"key":%q,"windowsVirtualKeyCode":%d,"modifiers":%d,"text":%q}`, kind, key, code, modifiers, text)
	}
}

// tabTo presses Tab until an element has the focus.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 100 {
		if b.eval("document.activeElement.matches("+quote(selector)+")") == "true" {
			return
		}
		b.press("Tab", 0)
	}
	b.t.Fatal("Tab does not reach " + selector)
}

// enter replaces the text and asks for its trees.
func (b *browser) enter(text string) {
	b.eval(`($("#text").focus(), $("#text").select())`)
	b.send("Input.insertText", `{"text":%s}`, quote(text))
	b.press("Enter", control)
	b.await(`$("#sentences").ariaBusy === "false"`)
}
