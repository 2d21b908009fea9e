package occonfig

// #cgo pkg-config: occonfig
// #include <occonfig/value.h>
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// call is one trip into the library, and holds what the arguments need until it is over:
//
//	c := begin()
//	defer c.end(&err)
//
// Whatever fails in between calls fail, which unwinds to end and becomes err.
type call struct {
	error   **C.occonfig_error
	ctx     context.Context
	pins    runtime.Pinner
	undo    []func()
	escaped func() // carries on a callback's failure, which must not unwind C's frames
}

type failure struct{ err error }

func fail(err error) { panic(failure{err}) }

func begin() *call { return &call{error: new(*C.occonfig_error)} }

func (c *call) end(err *error) {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
	c.pins.Unpin()
	switch raised := recover().(type) {
	case nil:
	case failure:
		*err = raised.err
	default:
		panic(raised)
	}
}

func (c *call) later(undo func()) { c.undo = append(c.undo, undo) }

// check fails unless the library and the callbacks succeeded.
func (c *call) check(code C.occonfig_code) {
	err := c.outcome(code)
	if c.escaped != nil {
		c.escaped()
	}
	if err != nil {
		fail(err)
	}
}

func (c *call) outcome(code C.occonfig_code) *Error {
	if code == C.OCCONFIG_OK {
		return nil
	}
	err := copyError(*c.error)
	C.occonfig_error_free(*c.error)
	*c.error = nil

	if err.Code == ErrCanceled && c.ctx != nil && c.ctx.Err() != nil {
		err.cause = errors.Join(c.ctx.Err(), context.Cause(c.ctx))
		if errors.Is(c.ctx.Err(), context.DeadlineExceeded) {
			err.Code = ErrTimeout
			err.Message += ": " + c.ctx.Err().Error()
		}
	}
	return err
}

// Arguments

// pin lets C see the items, and Go memory that C sees point to them, until the call ends.
func pin[T any](c *call, items ...T) *T {
	if len(items) == 0 {
		return nil
	}
	c.pins.Pin(&items[0])
	return &items[0]
}

// text refuses a NUL, at which C would cut the string short.
func (c *call) text(text string) *C.char {
	if at := strings.IndexByte(text, 0); at >= 0 {
		fail(errorf(ErrArgument, "a string argument has a NUL at byte %d", at))
	}
	return (*C.char)(unsafe.Pointer(pin(c, append([]byte(text), 0)...)))
}

// optional is NULL for "".
func (c *call) optional(text string) *C.char {
	if text == "" {
		return nil
	}
	return c.text(text)
}

// texts is NULL for none.
func (c *call) texts(texts []string) *C.occonfig_strings {
	if len(texts) == 0 {
		return nil
	}
	items := pin(c, each(texts, c.text)...)
	return pin(c, C.occonfig_strings{len: C.size_t(len(texts)), items: items})
}

func size(count int) C.size_t {
	if count < 0 {
		fail(errorf(ErrArgument, "a count or size is negative: %d", count))
	}
	return C.size_t(count)
}

// milliseconds rounds away from zero, which stands for a default.
func milliseconds(d time.Duration) C.int64_t {
	return C.int64_t(d/time.Millisecond + max(-1, min(d%time.Millisecond, 1)))
}

func orZero[T any](options *T) *T {
	if options == nil {
		return new(T)
	}
	return options
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Results

func takeText(text *C.char) string {
	defer C.occonfig_text_free(text)
	return C.GoString(text)
}

func goStrings(list *C.occonfig_strings) []string {
	return each(unsafe.Slice(list.items, list.len), func(s *C.char) string { return C.GoString(s) })
}

func (c *call) serialize(value *C.occonfig_value, format Format) string {
	var text *C.char
	c.check(C.occonfig_value_serialize(&text, nil, value, C.occonfig_format(format), c.error))
	return takeText(text)
}

// result decodes the `raw` of a result struct.
func result[T any](c *call, raw *C.occonfig_value) *T {
	decoded := new(T)
	if err := json.Unmarshal([]byte(c.serialize(raw, JSON)), decoded); err != nil {
		fail(errorf(ErrABI, "the library's result is not as this binding knows it: %w", err))
	}
	return decoded
}
