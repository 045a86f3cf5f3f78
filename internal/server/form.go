package server

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
)

// maxParameters is far more than the protocol has.
const maxParameters = 100

// A form holds a request's parameters. Of two with one name the later counts, as in UDPipe.
type form map[string]string

// readForm takes the parameters of the query, and then those of the body.
func readForm(r *http.Request, body []byte) (form, error) {
	f := form{}
	if err := f.addEncoded(r.URL.RawQuery); err != nil || len(body) == 0 {
		return f, err
	}
	switch mediaType, details, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType {
	case "application/x-www-form-urlencoded":
		return f, f.addEncoded(string(body))
	case "multipart/form-data":
		return f, f.addParts(multipart.NewReader(bytes.NewReader(body), details["boundary"]))
	}
	return nil, badRequest("the Content-Type must be application/x-www-form-urlencoded or multipart/form-data")
}

func (f form) set(name, value string) error {
	if f[name] = value; len(f) > maxParameters {
		return badRequest("the request has more than %d parameters", maxParameters)
	}
	return nil
}

// addEncoded differs from url.ParseQuery in taking a bare semicolon, which separates UDPipe's options, as text.
func (f form) addEncoded(encoded string) error {
	for pair := range strings.SplitSeq(encoded, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(name)
		value, valueErr := url.QueryUnescape(value)
		if err := errors.Join(nameErr, valueErr); err != nil {
			return badRequest("the parameters are not URL-encoded: %v", err)
		}
		if err := f.set(name, value); err != nil {
			return err
		}
	}
	return nil
}

// addParts takes an uploaded file like any other value, and never writes one to disk.
func (f form) addParts(parts *multipart.Reader) error {
	buffer := make([]byte, 4096)
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body is cut short
			return nil
		}
		var value strings.Builder
		if err == nil {
			_, err = io.CopyBuffer(&value, part, buffer)
		}
		if err != nil {
			return badRequest("the body is not valid multipart/form-data")
		}
		if err := f.set(part.FormName(), value.String()); err != nil {
			return err
		}
	}
}
