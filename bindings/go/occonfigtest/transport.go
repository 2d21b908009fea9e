package occonfigtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"occonfig.example/occonfig"
)

// Transport is an http.RoundTripper on which a fake answers as an API server, with no socket. It
// ignores a URL's scheme and host, and any credentials.
type Transport struct {
	Fake   *occonfig.Fake
	User   string // "" is the administrator
	Groups []string
}

// RoundTrip has the fake answer. The request's context ends a watch.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := &occonfig.HTTPRequest{
		Method: cmp.Or(request.Method, http.MethodGet),
		Target: request.URL.RequestURI(),
		User:   t.User,
		Groups: t.Groups,
	}
	for name, values := range request.Header {
		for _, value := range values {
			sent.Headers = append(sent.Headers, name+": "+value)
		}
	}
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if sent.Body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	answer, err := t.Fake.Respond(request.Context(), sent)
	if err != nil {
		return nil, err
	}

	header := http.Header{}
	for _, line := range answer.Headers {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", answer.Status, http.StatusText(answer.Status)),
		StatusCode:    answer.Status,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        header,
		Body:          answer.Body,
		ContentLength: -1,
		Request:       request,
	}, nil
}
