package occonfig

// #include <occonfig/http.h>
import "C"

import (
	"bytes"
	"context"
	"io"
	"os"
	"sync"
	"unsafe"
)

// HTTPRequest is a request to the Kubernetes API. Most tests want occonfigtest.Transport, which
// speaks net/http's types; this package does without them, to keep programs small.
type HTTPRequest struct {
	Method  string
	Target  string   // the path and the query, still escaped
	Headers []string // each "Name: value"
	Body    []byte

	User     string // as for Fake.Open
	Groups   []string
	ReadOnly bool // every change is refused
}

// HTTPResponse is what Fake.Respond answers.
type HTTPResponse struct {
	Status  int
	Headers []string      // each "Name: value"
	Body    io.ReadCloser // to be closed. That of a watch waits for events
}

// Respond answers as an API server would, with no socket. A refusal is a response, and no error.
// The context ends a watch.
func (f *Fake) Respond(ctx context.Context, request *HTTPRequest) (_ *HTTPResponse, err error) {
	c := begin()
	defer c.end(&err)
	request = orZero(request)
	var made *C.occonfig_http_response
	c.check(C.occonfig_fake_respond(&made, f.use(c), &C.occonfig_http_request{
		size:      C.sizeof_occonfig_http_request,
		method:    c.text(request.Method),
		target:    c.text(request.Target),
		headers:   c.texts(request.Headers),
		body:      (*C.char)(unsafe.Pointer(pin(c, request.Body...))),
		body_len:  size(len(request.Body)),
		user:      c.optional(request.User),
		groups:    c.texts(request.Groups),
		read_only: C.bool(request.ReadOnly),
	}, c.error))

	response := &HTTPResponse{Status: int(made.status), Headers: goStrings(made.headers)}
	if made.is_watch {
		response.Body = newEventStream(ctx, made)
	} else {
		response.Body = io.NopCloser(bytes.NewReader(goBytes(made.body, made.body_len)))
		C.occonfig_http_response_free(made)
	}
	return response, nil
}

func goBytes(text *C.char, length C.size_t) []byte {
	return bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(text)), length))
}

// eventStream is the body of a watch. Closing one end of a pipe ends a Read that waits in C.
type eventStream struct {
	handle     *handle[*C.occonfig_http_response]
	ctx        context.Context
	canceled   C.int
	cancel     *os.File
	stopWaking func() bool

	reading sync.Mutex
	unread  []byte
}

// newEventStream takes over the response.
func newEventStream(ctx context.Context, response *C.occonfig_http_response) *eventStream {
	canceled, cancel, err := os.Pipe()
	if err != nil {
		C.occonfig_http_response_free(response)
		fail(errorf(ErrIO, "cannot make a descriptor to wait on: %w", err))
	}
	free := func(response *C.occonfig_http_response) {
		C.occonfig_http_response_free(response)
		canceled.Close()
	}
	return &eventStream{
		handle:     own(response, free),
		ctx:        ctx,
		canceled:   C.int(canceled.Fd()),
		cancel:     cancel,
		stopWaking: context.AfterFunc(ctx, func() { cancel.Close() }),
	}
}

func (s *eventStream) Read(out []byte) (int, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if len(s.unread) == 0 && s.ctx.Err() == nil {
		if err := s.fill(); err != nil && s.ctx.Err() == nil {
			return 0, err
		}
	}
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	if len(s.unread) == 0 {
		return 0, io.EOF
	}
	count := copy(out, s.unread)
	s.unread = s.unread[count:]
	return count, nil
}

func (s *eventStream) fill() (err error) {
	c := begin()
	defer c.end(&err)
	var events *C.char
	var length C.size_t
	code := C.occonfig_http_response_next(&events, &length, s.handle.use(c), s.canceled, c.error)
	if failed := c.outcome(code); failed != nil && failed.Code != ErrCanceled {
		return failed
	}
	s.unread = goBytes(events, length)
	return nil
}

func (s *eventStream) Close() error {
	s.stopWaking()
	s.cancel.Close()
	s.handle.close()
	return nil
}
