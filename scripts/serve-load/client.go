package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// maxInFlight bounds the requests, and so the connections, that are open at once.
	maxInFlight    = 900
	requestTimeout = 6 * time.Minute

	// With plainSpaces the answer is byte for byte that of infer. Timings use UDPipe's default, which costs more.
	plainSpaces = "normalized_spaces"
)

var errBusy = errors.New("the server answered 503")

// A client talks to one loopback address, through no proxy, and follows no redirect.
type client struct {
	url string
	web http.Client
}

func newClient(address string) (*client, error) {
	target, err := netip.ParseAddrPort(address)
	if err != nil || !target.Addr().IsLoopback() {
		return nil, fmt.Errorf("%q is not a loopback address with a port, like 127.0.0.1:8001", address)
	}
	return &client{url: "http://" + target.String(), web: http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: maxInFlight, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       requestTimeout,
	}}, nil
}

// form returns the body that asks /process for every step.
func form(text, tokenizerOptions string) string {
	return url.Values{"data": {text}, "tokenizer": {tokenizerOptions}, "tagger": {""}, "parser": {""}}.Encode()
}

// post copies the whole answer to out.
func (c *client) post(path, body string, out io.Writer) (http.Header, error) {
	contentType := "application/json"
	if path == "/process" {
		contentType = "application/x-www-form-urlencoded"
	}
	response, err := c.web.Post(c.url+path, contentType, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		_, err = io.Copy(out, response.Body)
		return response.Header, err
	}
	message, _ := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "" {
		return nil, errBusy
	}
	return nil, fmt.Errorf("%s: %s: %.200q", path, response.Status, message)
}

// time returns how long /process takes to answer in full.
func (c *client) time(body string) (time.Duration, error) {
	start := time.Now()
	_, err := c.post("/process", body, io.Discard)
	return time.Since(start), err
}

// result returns the CoNLL-U for a text.
func (c *client) result(text string) (string, error) {
	var body bytes.Buffer
	if _, err := c.post("/process", form(text, plainSpaces), &body); err != nil {
		return "", err
	}
	var answer struct{ Result string }
	err := json.Unmarshal(body.Bytes(), &answer)
	return answer.Result, err
}

// memory returns the bytes that the server's process holds, by its own metrics.
func (c *client) memory() (float64, error) {
	const name = "process_resident_memory_bytes"
	response, err := c.web.Get(c.url + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	_, rest, found := strings.Cut(string(text), "\n"+name+" ")
	if !found {
		return 0, errors.New("the server has no metric " + name)
	}
	value, _, _ := strings.Cut(rest, "\n")
	return strconv.ParseFloat(value, 64)
}
