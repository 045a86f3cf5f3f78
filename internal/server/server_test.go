package server

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// prose returns a request to /v1/parse of about a size.
func prose(size int) string { return `{"text":"` + strings.Repeat(`We left.\n\n`, size/12) + `"}` }

// begin sends a request but for the last byte of its body, and waits until it is in hand.
func (r *running) begin(body string) (finish func() *http.Response) {
	before := r.admission.requests.used.Load()
	connection := must(net.Dial("tcp", r.address))
	r.t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST /v1/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body[:len(body)-1])
	await(r.t, "admission", func() bool { return r.admission.requests.used.Load() > before })
	return func() *http.Response {
		fmt.Fprint(connection, body[len(body)-1:])
		return must(http.ReadResponse(bufio.NewReader(connection), nil))
	}
}

func (r *running) awaitIdle() {
	await(r.t, "an empty queue", func() bool { return r.admission.requests.used.Load() == 0 && r.admission.bytes.used.Load() == 0 })
}

func unknownLength(body string) io.Reader { return io.MultiReader(strings.NewReader(body)) }

func expectBusy(t *testing.T, got reply, why string) {
	t.Helper()
	expect(t, got, http.StatusServiceUnavailable, why)
	expectEqual(t, got.Header.Get("Retry-After"), "1")
}

func TestBodyLimit(t *testing.T) {
	r := start(t, func(c *Config) { c.MaxBody = 5000 })
	padded := func(size int) string { return fmt.Sprintf("%*s", size, `{"text":""}`) }
	for size, status := range map[int]int{5000: http.StatusOK, 5001: http.StatusRequestEntityTooLarge} {
		expect(t, r.post("/v1/parse", padded(size)), status, "")
		expect(t, r.do(http.MethodPost, "/v1/parse", unknownLength(padded(size))), status, "")
	}
	r.awaitIdle()
}

func TestFullQueueOfRequests(t *testing.T) {
	r := start(t, func(c *Config) { c.MaxRequests = 1 })
	finish := r.begin(prose(20))
	expectBusy(t, r.post("/v1/parse", prose(20)), "busy")
	expectBusy(t, r.post("/v1/parse", prose(1e6)), "busy")
	expect(t, r.get("/healthz"), http.StatusOK, "ok")
	expect(t, r.get("/metrics"), http.StatusOK, "stemma_queue_requests 1")
	expectEqual(t, finish().Status, "200 OK")
	r.awaitIdle()
	expect(t, r.post("/v1/parse", prose(20)), http.StatusOK, "")
}

func TestFullQueueOfBytesLetsShortRequestsIn(t *testing.T) {
	r := start(t)
	r.admission.bytes.take(r.admission.bytes.limit - 5000)
	expectBusy(t, r.post("/v1/parse", prose(6000)), "busy")
	expectBusy(t, r.do(http.MethodPost, "/v1/parse", unknownLength(prose(6000))), "busy")
	await(t, "room", func() bool { return r.admission.bytes.take(5000) })
	expect(t, r.post("/v1/parse", prose(100)), http.StatusOK, "")
}

func TestShorterRequestsPassLongOnes(t *testing.T) {
	r := start(t)
	r.admission.long.TryAcquire(longPlaces)
	ctx, leave := context.WithCancel(t.Context())
	left := make(chan error)
	go func() {
		_, err := r.client.Do(must(http.NewRequestWithContext(ctx, http.MethodPost, r.url+"/v1/parse", strings.NewReader(prose(2*longBytes)))))
		left <- err
	}()
	await(t, "the long request", func() bool { return r.admission.bytes.used.Load() > 0 })
	expect(t, r.post("/v1/parse", prose(20)), http.StatusOK, "")
	expect(t, r.post("/v1/parse", prose(2*shortBytes)), http.StatusOK, "")
	leave()
	if err := <-left; !errors.Is(err, context.Canceled) {
		t.Errorf("the long request ended with %v", err)
	}
	r.awaitIdle()
}

func TestWorkEndsWhenTheClientLeaves(t *testing.T) {
	r := start(t, func(c *Config) { c.MaxBody = 16 << 20 })
	response := must(r.client.Post(r.url+"/v1/parse", jsonType, strings.NewReader(prose(12e6))))
	response.Body.Close()
	await(t, "the log", func() bool { return strings.Contains(r.log.String(), `"status":499`) })
	if words := unmarshal[struct{ Words int }]([]byte(r.log.String())).Words; words == 0 || words > 1e6 {
		t.Errorf("%d words were parsed, of millions", words)
	}
}

func TestTimeout(t *testing.T) {
	r := start(t, func(c *Config) { c.Timeout = time.Nanosecond })
	expectBusy(t, r.post("/v1/parse", prose(20)), "not done in time")
}

func TestShutdownFinishesRequestsInHand(t *testing.T) {
	r := start(t)
	finish := r.begin(prose(20))
	r.stop()
	await(t, "the shutdown", func() bool { return strings.Contains(r.log.String(), `"stopping","requests":1`) })
	select {
	case <-r.stopped:
		t.Fatal("it stopped with a request in hand")
	default:
	}
	expectEqual(t, finish().Status, "200 OK")
	<-r.stopped
}

func TestLogsAndMetricsHoldNoText(t *testing.T) {
	r := start(t)
	r.routes["/panic"] = route{[]string{http.MethodGet}, func(x *exchange) error { panic(x.request.URL.RawQuery) }}
	r.routes["/midway"] = route{[]string{http.MethodGet}, func(x *exchange) error {
		x.begin(http.StatusOK, jsonType)
		return errors.Join(x.write(make([]byte, heldBytes)), errors.New("secret"))
	}}
	r.get("/process?input=horizontal&data=secret+words", "User-Agent", "secret", "Referer", "secret")
	r.get("/process?data=secret")
	r.get("/process?data=a&model=secret")
	r.get("/healthz", "Host", "secret.test")
	expect(t, r.get("/secret"), http.StatusNotFound, "")
	expect(t, r.do("secret", "/process", nil), http.StatusMethodNotAllowed, "GET, POST")
	expect(t, r.get("/panic?secret"), http.StatusInternalServerError, "internal error")
	if _, err := io.ReadAll(must(r.client.Get(r.url + "/midway")).Body); err == nil {
		t.Error("half an answer passed for a whole one")
	}
	await(t, "the log", func() bool { return strings.Count(r.log.String(), `"msg":"request"`) == 8 })
	metrics := r.get("/metrics")
	expect(t, metrics, http.StatusOK, `stemma_requests_total{path="/process",status="400"} 2`)
	expect(t, metrics, http.StatusOK, `stemma_words_total{model="graph"} 2`)
	log := r.log.String()
	if strings.Contains(log+metrics.body, "secret") || !strings.Contains(log, "server_test.go") ||
		!strings.Contains(log, `"method":"GET","path":"/process","status":200,"model":"graph","bytes":34,"words":2`) {
		t.Errorf("the log is\n%s", log)
	}
}

func TestHosts(t *testing.T) {
	r := start(t, func(c *Config) { c.Hosts = []string{"parser.test"} })
	for host, status := range map[string]int{
		"localhost:8001": 200, "[::1]:8001": 200, "127.0.0.1": 200, "Parser.test:80": 200,
		"other.test:8001": 403, "localhost.other.test": 403, "127.0.0.1.other.test": 403,
	} {
		expect(t, r.get("/models", "Host", host), status, "")
	}
	loopback, network := &net.TCPAddr{IP: net.IPv6loopback}, &net.TCPAddr{IP: net.IPv4zero}
	if newAccess(Config{}, loopback).knowsHost("a.test") || !newAccess(Config{}, network).knowsHost("a.test") || newAccess(r.config, network).knowsHost("a.test") {
		t.Error("any name will do only on a network, and only if none is given")
	}
}

func TestOrigins(t *testing.T) {
	const friend, other, allow = "https://friend.test", "https://other.test", "Access-Control-Allow-Origin"
	r := start(t, func(c *Config) { c.Origins = []string{friend} })
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodOptions} {
		expectEqual(t, r.do(method, "/models", nil, "Origin", friend).Header.Get(allow), friend)
		expectEqual(t, r.do(method, "/models", nil, "Origin", other).Header.Get(allow), "")
	}
	expect(t, r.do(http.MethodOptions, "/v1/parse", nil, "Origin", friend), http.StatusNoContent, "")
	expect(t, r.post("/v1/parse", prose(20), "Origin", other), http.StatusForbidden, "--allow-origin")
	expect(t, r.post("/v1/parse", prose(20), "Origin", r.url), http.StatusOK, "")
	open := start(t, func(c *Config) { c.Origins = []string{"*"} })
	expectEqual(t, open.get("/models", "Origin", other).Header.Get(allow), other)
}
